// Several hidden copies of the SDK may share a process. Each leaves an ELF note that leads to its
// pointer to the process block, so the next copy can find the block without any exported symbol.

#include <link.h>

#include "sdk/linux/elf_notes.hpp"
#include "sdk/linux/process.hpp"

extern "C" {
EVTRACE_DETAIL_HIDDEN [[gnu::used]] constinit std::atomic<evtrace::detail::process_block*>
    evtrace_v1_process_block{nullptr};
}

#define EVTRACE_DETAIL_QUOTED(text) #text
#define EVTRACE_DETAIL_DIGITS(number) EVTRACE_DETAIL_QUOTED(number)

// The note's type is the version, so copies of different versions leave each other alone.
asm(R"(
  .pushsection .note.evtrace, "a", %note
  .balign 4
  .long 8, 4, )" EVTRACE_DETAIL_DIGITS(EVTRACE_DETAIL_PROTOCOL_VERSION) R"(
  .asciz "evtrace"
  .long evtrace_v1_process_block - .
  .popsection
)");

namespace evtrace::inline v1::detail {
namespace {

int search_module(dl_phdr_info* module, std::size_t /*size*/, void* result) {
  const byte_view note = find_note({module->dlpi_phdr, module->dlpi_phnum}, module->dlpi_addr,
                                   "evtrace", protocol_version);
  if (note.size() != 4) return 0;
  const std::byte* const target = note.data() + byte_reader{note}.read<std::int32_t>();
  process_block* const block = reinterpret_cast<const std::atomic<process_block*>*>(target)->load();
  *static_cast<process_block**>(result) = block;
  return block != nullptr ? 1 : 0;
}

process_block* make_process_block() {
  std::byte* const state = sys::map(sizeof(process_state), sys::on_fork::wipe);
  if (state == nullptr) return nullptr;
  auto* const block =
      reinterpret_cast<process_block*>(sys::map(sizeof(process_block), sys::on_fork::keep));
  if (block == nullptr) {
    sys::unmap(state, sizeof(process_state));
    return nullptr;
  }
  block->state = reinterpret_cast<process_state*>(state);
  return block;
}

// The search takes the loader's lock, so it is done at load time and not at the first write. The
// loader also runs one constructor at a time, so two copies cannot both make a block.
[[gnu::constructor(101)]] void find_process_block_at_load() {
  const sys::host_guard guard;
  find_process_block();
}

}  // namespace

process_block* find_process_block() noexcept {
  process_block* known = evtrace_v1_process_block.load();
  if (known != nullptr) return known;
  process_block* found = nullptr;
  ::dl_iterate_phdr(search_module, static_cast<void*>(&found));
  if (found == nullptr) found = make_process_block();
  return evtrace_v1_process_block.compare_exchange_strong(known, found) ? found : known;
}

}  // namespace evtrace::inline v1::detail
