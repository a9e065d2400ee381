#include "sdk/portable/late_sites/lasting_memory.hpp"

#include "sdk/portable/host.hpp"

namespace evtrace::inline v1::detail {
namespace {

struct memory_block {
  static constexpr std::size_t room = (256 << 10) - 8;

  std::atomic<std::size_t> used;
  alignas(8) std::array<char, room> bytes;
};

/// Part of the binary, so that a library which is unloaded takes it along.
constinit memory_block first_block{};
constinit std::atomic<memory_block*> current_block{&first_block};

}  // namespace

char* lasting_memory(std::size_t size) noexcept {
  size = (size + 7) / 8 * 8;
  if (size > memory_block::room / 4)
    return reinterpret_cast<char*>(sys::map(size, sys::on_fork::keep));
  for (memory_block* block = current_block;;) {
    if (const std::size_t at = block->used.fetch_add(size); at + size <= memory_block::room)
      return block->bytes.data() + at;
    auto* const fresh =
        reinterpret_cast<memory_block*>(sys::map(sizeof(memory_block), sys::on_fork::keep));
    if (fresh == nullptr) return nullptr;
    if (current_block.compare_exchange_strong(block, fresh)) {
      block = fresh;
    } else {
      sys::unmap(fresh, sizeof(memory_block));
    }
  }
}

}  // namespace evtrace::inline v1::detail
