#include "watch/traps.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "watch/breakpoint.hpp"

namespace evtrace::inline v1::watching {
namespace {

constexpr greg_t trap_flag = 0x100;

/// A page to itself, so that it is never one that is protected.
struct alignas(page_size) handler_state {
  std::atomic<const active_watches*> watches;
  std::atomic<std::uint64_t> version;
  std::array<std::atomic<std::uint32_t>, 2> readers;  ///< By the low bit of the version.
  struct sigaction earlier_segv;
  struct sigaction earlier_trap;
} shared;

/// An instruction that is being stepped with its pages open. It may touch more than one.
struct step_state {
  std::array<std::uintptr_t, 4> faults;
  std::size_t fault_count;
  std::uintptr_t code;
  std::uint64_t retried_version;
  std::uintptr_t changing_code;  ///< Of the last hardware hit, if that reported a change.
  breakpoint::hit changing_hit;
};
[[gnu::tls_model("initial-exec")]] thread_local constinit step_state step{};

class reading {
 public:
  reading() noexcept {
    for (; ++shared.readers[version % 2], shared.version != version; version = shared.version)
      --shared.readers[version % 2];
    watches = shared.watches;
  }
  reading(const reading&) = delete;
  reading& operator=(const reading&) = delete;
  ~reading() { --shared.readers[version % 2]; }

  [[nodiscard]] bool protects(std::uintptr_t page) const {
    return std::ranges::binary_search(watches->protected_pages, page);
  }

  std::uint64_t version = shared.version;
  const active_watches* watches;
};

bool overlaps(const request& range, std::uintptr_t from, std::size_t size) {
  return from < range.address + range.size && range.address < from + size;
}

/// As the kernel would have, but for blocking the two signals that watches need.
void pass_on(struct sigaction& installed, int number, siginfo_t* signal, void* context) {
  struct sigaction earlier = installed;
  if (earlier.sa_handler == SIG_IGN && signal->si_code <= 0) return;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    static_cast<void>(std::signal(number, SIG_DFL));
    // A fault comes again by itself, with its own address for the core file.
    if (number != SIGSEGV || signal->si_code <= 0) static_cast<void>(std::raise(number));
    return;
  }
  if ((static_cast<unsigned>(earlier.sa_flags) & SA_RESETHAND) != 0) installed.sa_handler = SIG_DFL;
  for (const int own : {SIGSEGV, SIGTRAP}) ::sigdelset(&earlier.sa_mask, own);
  ::pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, signal, context);
  } else {
    earlier.sa_handler(number);
  }
}

bool begin_step(const siginfo_t& signal, mcontext_t& registers) {
  const auto address = reinterpret_cast<std::uintptr_t>(signal.si_addr);
  const reading current;
  if (signal.si_code != SEGV_ACCERR) return false;
  // The watch may have gone since the fault, so the instruction gets one more try.
  if (!current.protects(address & ~(page_size - 1)))
    return std::exchange(step.retried_version, current.version) != current.version;
  // Again at one address: another thread's step has closed the page.
  if (std::count(step.faults.begin(), step.faults.begin() + step.fault_count, address) == 0) {
    if (step.fault_count == step.faults.size()) return false;
    step.faults[step.fault_count++] = address;
  } else if ((registers.gregs[REG_ERR] & 2) == 0) {
    return false;  // Not a write, so not ours.
  }
  step.code = static_cast<std::uintptr_t>(registers.gregs[REG_RIP]);
  set_protection(address & ~(page_size - 1), true);
  registers.gregs[REG_EFL] |= trap_flag;
  return true;
}

void end_step(mcontext_t& registers) {
  // Taken first: writing an event may fault on a protected page, and begin a step of its own.
  const step_state done = step;
  step.fault_count = 0;
  registers.gregs[REG_EFL] &= ~trap_flag;
  const reading current;
  for (const std::uintptr_t address : std::span{done.faults}.first(done.fault_count)) {
    const std::uintptr_t page = address & ~(page_size - 1);
    for (watched_range* range : current.watches->ranges) {
      // Also those in hardware, whose own signal the step's has swallowed.
      if (!overlaps(range->wanted, page, page_size)) continue;
      if (!range->covers_this_thread()) {
        range->refresh(page, page + page_size);
      } else if (range->report_changes(page, page + page_size, done.code)) {
        continue;
      } else if (overlaps(range->wanted, address, 1)) {
        range->report_unchanged(address, 1, done.code);
      } else {
        ++range->false_hits;
      }
    }
    if (current.protects(page)) set_protection(page, false);
  }
}

void on_breakpoint(const breakpoint::hit& hit, const mcontext_t& registers) {
  // The trap comes after the instruction, and one byte back is inside it.
  const auto code = static_cast<std::uintptr_t>(registers.gregs[REG_RIP]) - 1;
  const breakpoint::hit last = std::exchange(step.changing_hit, hit);
  const bool same_access =
      std::exchange(step.changing_code, 0) == code && last.address != hit.address;
  const reading current;
  for (watched_range* range : current.watches->ranges) {
    const request& wanted = range->wanted;
    if (range->mechanism != watch_mechanism::hardware || wanted.reads != hit.reads ||
        !overlaps(wanted, hit.address, hit.size) || !range->covers_this_thread())
      continue;
    if (range->report_changes(0, UINTPTR_MAX, code)) {
      step.changing_code = code;
      continue;
    }
    // One write may set off two pieces of a range, and the first has reported all of it.
    if (same_access && overlaps(wanted, last.address, last.size)) continue;
    if (hit.address >= wanted.address && hit.address + hit.size <= wanted.address + wanted.size) {
      range->report_unchanged(hit.address, hit.size, code);
    } else {
      ++range->false_hits;
    }
  }
}

void on_signal(int number, siginfo_t* signal, void* context) {
  const detail::sys::errno_keeper keeper;
  mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (number == SIGSEGV) {
    if (!begin_step(*signal, registers)) pass_on(shared.earlier_segv, number, signal, context);
    return;
  }
  // A breakpoint's signal and a step's can merge into one.
  const auto hit = breakpoint::hit_of(*signal);
  const bool stepped = step.fault_count != 0 &&
                       (hit || signal->si_code == TRAP_TRACE || signal->si_code == TRAP_HWBKPT);
  if (stepped) end_step(registers);
  if (hit && !stepped) on_breakpoint(*hit, registers);
  if (!stepped && !hit) pass_on(shared.earlier_trap, number, signal, context);
}

void install_handlers() {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK | SA_RESTART;
  ::sigaction(SIGSEGV, &action, &shared.earlier_segv);
  ::sigaction(SIGTRAP, &action, &shared.earlier_trap);
}

}  // namespace

void set_protection(std::uintptr_t page, bool writable) noexcept {
  ::mprotect(reinterpret_cast<void*>(page), page_size,
             writable ? PROT_READ | PROT_WRITE : PROT_READ);
}

void forget_other_threads() noexcept {
  for (std::atomic<std::uint32_t>& count : shared.readers) count = 0;
}

void publish(active_watches next) {
  const active_watches* const previous =
      shared.watches.exchange(new active_watches{std::move(next)});
  const std::uint64_t version = shared.version++;
  if (previous == nullptr) install_handlers();
  while (shared.readers[version % 2] != 0) std::this_thread::yield();
  delete previous;
}

}  // namespace evtrace::inline v1::watching
