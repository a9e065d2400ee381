#include "watch/breakpoint.hpp"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <set>

namespace evtrace::inline v1::watching {
namespace {

// The kernel hands this word back with the signal: a tag, reads, the size and the address.
constexpr std::uint64_t our_tag = 0xE7;
constexpr int tag_shift = 56;
constexpr int reads_shift = 52;
constexpr int size_shift = 48;

constexpr int trap_perf = 6;

int open_breakpoint(const piece& where, int thread) {
  perf_event_attr attributes{};
  attributes.type = PERF_TYPE_BREAKPOINT;
  attributes.size = sizeof attributes;
  attributes.bp_type = where.reads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
  attributes.bp_addr = where.address;
  attributes.bp_len = where.size;
  attributes.sample_period = 1;
  attributes.exclude_kernel = attributes.exclude_hv = attributes.sigtrap =
      attributes.remove_on_exec = 1;
  if (where.threads.empty()) attributes.inherit = attributes.inherit_thread = 1;
  attributes.sig_data = our_tag << tag_shift | (where.reads ? std::uint64_t{1} << reads_shift : 0) |
                        where.size << size_shift | where.address;
  return static_cast<int>(
      ::syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

std::vector<int> all_threads(std::error_code& failure) {
  std::vector<int> threads;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/task", failure})
    threads.push_back(std::stoi(entry.path().filename()));
  return threads;
}

}  // namespace

breakpoint::breakpoint(const piece& where) {
  std::set<int> armed;
  // Twice, for a thread that was started meanwhile by one that was not yet armed.
  for (const bool first_pass : {true, false}) {
    std::error_code failure;
    const std::vector<int> threads = where.threads.empty() ? all_threads(failure) : where.threads;
    if (failure && first_pass) {
      refusal_ = failure.value();
      return;
    }
    for (const int thread : threads) {
      if (!armed.insert(thread).second) continue;
      if (detail::sys::descriptor event{open_breakpoint(where, thread)}) {
        events_.push_back(std::move(event));
      } else if (errno != ESRCH && first_pass) {
        refusal_ = errno;
        return;
      }
    }
  }
}

breakpoint::~breakpoint() {
  // Closing is not enough while a child of fork has the descriptors too.
  if (process_ != detail::sys::process_id()) return;
  for (const detail::sys::descriptor& event : events_)
    ::ioctl(event.get(), PERF_EVENT_IOC_DISABLE, 0);
}

std::optional<breakpoint::hit> breakpoint::hit_of(const siginfo_t& signal) noexcept {
  // glibc does not name si_perf_data, which follows si_addr.
  std::uint64_t data = 0;
  std::memcpy(&data, reinterpret_cast<const char*>(&signal.si_addr) + sizeof(void*), sizeof data);
  if (signal.si_code != trap_perf || data >> tag_shift != our_tag) return std::nullopt;
  return hit{data & ((std::uint64_t{1} << size_shift) - 1), data >> size_shift & 15,
             (data >> reads_shift & 1) != 0};
}

}  // namespace evtrace::inline v1::watching
