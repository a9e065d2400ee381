// Several hidden copies of the SDK may share a process. Each leaves an ELF note that leads to its
// pointer to the process block, so the next copy can find the block without any exported symbol.

#include <link.h>
#include <sys/auxv.h>

#include <evtrace/version.hpp>

#include "sdk/linux/elf_notes.hpp"
#include "sdk/linux/process.hpp"

extern "C" {
EVTRACE_DETAIL_HIDDEN [[gnu::used]] constinit std::atomic<evtrace::detail::process_block*>
    evtrace_v1_process_block{nullptr};
}

#define EVTRACE_DETAIL_QUOTED(text) #text
#define EVTRACE_DETAIL_DIGITS(number) EVTRACE_DETAIL_QUOTED(number)

// The note's type names the release, so copies of different releases leave each other alone.
#define EVTRACE_DETAIL_NOTE_TYPE                                               \
  (EVTRACE_DETAIL_PROTOCOL_VERSION * 1000000 + EVTRACE_VERSION_MAJOR * 10000 + \
   EVTRACE_VERSION_MINOR * 100 + EVTRACE_VERSION_PATCH)

asm(R"(
  .pushsection .note.evtrace, "a", %note
  .balign 4
  .long 8, 4, )" EVTRACE_DETAIL_DIGITS(EVTRACE_DETAIL_NOTE_TYPE) R"(
  .asciz "evtrace"
  .long evtrace_v1_process_block - .
  .popsection
)");

namespace evtrace::inline v1::detail {
namespace {

bool is_this_release(std::uint32_t note_type) { return note_type == EVTRACE_DETAIL_NOTE_TYPE; }

const std::atomic<process_block*>* block_pointer_of(const dl_phdr_info& module) {
  const byte_view note = find_note({module.dlpi_phdr, module.dlpi_phnum}, module.dlpi_addr,
                                   "evtrace", is_this_release);
  if (note.size() != 4) return nullptr;
  const std::byte* const target = note.data() + byte_reader{note}.read<std::int32_t>();
  return reinterpret_cast<const std::atomic<process_block*>*>(target);
}

int search_module(dl_phdr_info* module, std::size_t /*size*/, void* result) {
  const std::atomic<process_block*>* const pointer = block_pointer_of(*module);
  process_block* const block = pointer != nullptr ? pointer->load() : nullptr;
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

struct load_order {
  std::size_t modules_seen = 0;
  bool before_the_loader = false;
};

// The program comes first, and what it needs directly before the loader. Whatever dlopen loads
// comes behind that, or in a list of its own.
int place_this_copy(dl_phdr_info* module, std::size_t /*size*/, void* result) {
  auto& order = *static_cast<load_order*>(result);
  const std::uintptr_t loader = ::getauxval(AT_BASE);
  if (order.modules_seen++ == 0 ? module->dlpi_name[0] != '\0'
                                : loader == 0 || module->dlpi_addr == loader)
    return 1;
  order.before_the_loader = block_pointer_of(*module) == &evtrace_v1_process_block;
  return order.before_the_loader ? 1 : 0;
}

}  // namespace

const char* binary_of_another_release() noexcept {
  const auto look = [](dl_phdr_info* module, std::size_t /*size*/, void* result) {
    if (find_note({module->dlpi_phdr, module->dlpi_phnum}, module->dlpi_addr, "evtrace",
                  [](std::uint32_t type) { return !is_this_release(type); })
            .empty())
      return 0;
    *static_cast<const char**>(result) = module->dlpi_name;
    return 1;
  };
  const char* path = nullptr;
  ::dl_iterate_phdr(look, static_cast<void*>(&path));
  return path;
}

bool is_never_unloaded() noexcept {
  load_order order;
  ::dl_iterate_phdr(place_this_copy, &order);
  return order.before_the_loader;
}

process_block* find_process_block() noexcept {
  process_block* known = evtrace_v1_process_block.load();
  if (known != nullptr) return known;
  process_block* found = nullptr;
  ::dl_iterate_phdr(search_module, static_cast<void*>(&found));
  if (found == nullptr) found = make_process_block();
  return evtrace_v1_process_block.compare_exchange_strong(known, found) ? found : known;
}

}  // namespace evtrace::inline v1::detail
