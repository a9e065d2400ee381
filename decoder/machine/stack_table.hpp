#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "decoder/events/event.hpp"
#include "support/spilling_memory.hpp"

namespace evtrace::inline v1::decode {

/// Keeps each distinct stack of a reading once.
class stack_table {
 public:
  call_stack intern(call_stack frames) {
    if (frames.empty()) return {};
    const std::string_view bytes = as_text(std::as_bytes(frames));
    auto known = known_.find(bytes);
    if (known == known_.end()) {
      auto* const copy =
          std::pmr::polymorphic_allocator<code_address>{&arena_}.allocate(frames.size());
      std::ranges::uninitialized_copy(frames, std::span{copy, frames.size()});
      known = known_.insert(as_text(std::as_bytes(std::span{copy, frames.size()}))).first;
    }
    return {reinterpret_cast<const code_address*>(known->data()), frames.size()};
  }

 private:
  spilling_memory memory_;
  std::pmr::monotonic_buffer_resource arena_{&memory_};
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>, std::equal_to<>,
                            std::pmr::polymorphic_allocator<std::string_view>>
      known_{std::pmr::polymorphic_allocator<std::string_view>{&memory_}};
};

}  // namespace evtrace::inline v1::decode
