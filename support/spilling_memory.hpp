#pragma once

#include <map>
#include <memory_resource>

#include "support/files.hpp"

namespace evtrace::inline v1 {

/// Memory for what grows with a trace. Beyond a bound, large blocks lie in unlinked files, which
/// the kernel can write out. Throws if the disk has no room.
class spilling_memory final : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t max_heap_bytes = 64 << 20;

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::size_t heap_bytes_ = 0;
  std::map<const void*, mapping> files_;
};

}  // namespace evtrace::inline v1
