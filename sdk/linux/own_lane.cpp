#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <evtrace/detail/back_end/linux/own_lane.hpp>

#include "sdk/linux/kept_thread_id.hpp"
#include "sdk/linux/process.hpp"

// Not every <cxxabi.h> declares it.
extern "C" [[gnu::visibility("default")]] void* runtime_exception_globals() noexcept
    asm("__cxa_get_globals");

namespace evtrace::inline v1::detail {
namespace {

constinit thread_state detached{};

/// Recent threads, by their thread pointer. A pointer may be stale, but a state is never unmapped.
using thread_bucket = std::array<std::atomic<thread_state*>, 4>;
constinit std::array<thread_bucket, 1024> recent_threads{};
constinit std::atomic<std::uint32_t> evictions{0};

thread_bucket& bucket_of(std::uintptr_t owner) {
  static_assert(recent_threads.size() == 1 << 10);
  return recent_threads[owner * 0x9E3779B97F4A7C15 >> 54];
}

/// While the program starts, all thread-local data is at the same distance from each thread.
bool is_thread_local(std::uintptr_t address) {
  const auto holds = [](dl_phdr_info* module, std::size_t /*size*/, void* wanted) {
    const std::uintptr_t offset = *static_cast<std::uintptr_t*>(wanted) -
                                  reinterpret_cast<std::uintptr_t>(module->dlpi_tls_data);
    return std::ranges::any_of(std::span{module->dlpi_phdr, module->dlpi_phnum},
                               [&](const Elf64_Phdr& segment) {
                                 return segment.p_type == PT_TLS && offset < segment.p_memsz;
                               })
               ? 1
               : 0;
  };
  return ::dl_iterate_phdr(holds, &address) != 0;
}

/// Out of line, so that a library never so much as asks for the address.
[[gnu::noinline]] void find_memo() {
  thread_memo* volatile address = &program_memo;
  memo_offset =
      static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) - thread_pointer());
  // The Itanium C++ ABI puts the count behind one pointer. A runtime may keep both on the heap.
  const auto count = reinterpret_cast<std::uintptr_t>(runtime_exception_globals()) + sizeof(void*);
  if (is_thread_local(count))
    exceptions_offset = static_cast<std::ptrdiff_t>(count - thread_pointer());
}

[[gnu::constructor(101)]] void find_memo_in_a_program() {
  dl_find_object found{};
  if (::_dl_find_object(&memo_offset, &found) == 0 && found.dlfo_link_map->l_name[0] == '\0')
    find_memo();
}

}  // namespace

constinit std::ptrdiff_t memo_offset = 0;
constinit std::ptrdiff_t exceptions_offset = 0;
__thread thread_memo program_memo{&detached, detached.lanes[0].data()};

thread_state& look_up_thread() noexcept {
  for (const std::atomic<thread_state*>& entry : bucket_of(thread_pointer())) {
    thread_state* const thread = entry.load(std::memory_order_acquire);
    // A new thread often has the pointer of one that has ended, so the id must agree too.
    if (thread != nullptr && thread->owner.load(std::memory_order_relaxed) == thread_pointer() &&
        thread->thread_id.load(std::memory_order_relaxed) == kept_thread_id::get()) [[likely]]
      return *thread;
  }
  return detached;
}

thread_state* remembered_thread() noexcept {
  thread_state& thread = has_memo() ? *memo_by_offset().state : look_up_thread();
  return thread.owner.load(std::memory_order_relaxed) == thread_pointer() ? &thread : nullptr;
}

void remember_thread(thread_state& thread) noexcept {
  if (has_memo()) {
    memo_by_offset().state = &thread;
    return;
  }
  kept_thread_id::locate();
  thread_bucket& bucket = bucket_of(thread.owner);
  auto* const spare = std::ranges::find_if(bucket, [&](const thread_state* other) {
    return other == nullptr || other->owner == thread.owner || &bucket_of(other->owner) != &bucket;
  });
  (spare != bucket.end() ? *spare : bucket[evictions++ % bucket.size()]) = &thread;
}

}  // namespace evtrace::inline v1::detail
