#pragma once

#include <memory>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// What is worked out once for each type of event.
template <class Value>
class type_cache {
 public:
  /// It takes an event, decoded or not. The result stays in place.
  template <class Event, class Make>
  const Value& get(const Event& of_type, Make make) {
    const std::size_t index = of_type.type->index;
    if (index >= values_.size()) [[unlikely]]
      values_.resize(index + 1);
    if (!values_[index]) [[unlikely]]
      values_[index] = std::make_unique<Value>(make());
    return *values_[index];
  }

 private:
  std::vector<std::unique_ptr<Value>> values_;
};

}  // namespace evtrace::inline v1::decode
