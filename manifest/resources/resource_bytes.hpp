#pragma once

#include <cstring>

#include "base/text.hpp"

namespace evtrace::inline v1::model {

/// A resource that is being written. Each function that adds something returns its offset.
class resource_bytes {
 public:
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(bytes.size()); }

  std::uint32_t add_zeros(std::size_t count) {
    const std::uint32_t at = end();
    bytes.append(count, '\0');
    return at;
  }

  template <class T>
  void set(std::size_t at, const T& value) {
    std::memcpy(bytes.data() + at, &value, sizeof value);
  }

  template <class T>
  std::uint32_t add(const T& value) {
    const std::uint32_t at = add_zeros(sizeof value);
    set(at, value);
    return at;
  }

  void align(std::size_t multiple) { add_zeros((multiple - bytes.size() % multiple) % multiple); }

  void add_units(std::u16string_view units) { bytes += as_text(std::as_bytes(std::span{units})); }

  std::uint32_t add_terminated(std::string_view text) {
    const std::uint32_t at = end();
    add_units(to_utf16(text) + u'\0');
    return at;
  }

  std::uint32_t add_name(std::string_view text) {
    const std::uint32_t at = add_zeros(4);
    add_terminated(text);
    align(4);
    set(at, end() - at);
    return at;
  }

  std::string bytes;
};

}  // namespace evtrace::inline v1::model
