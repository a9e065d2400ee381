#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>

// What the back end needs of Windows beside ETW. Only its sources include <windows.h>.
namespace evtrace::inline v1::detail::sys {

inline constexpr bool printf_takes_positions = false;

/// Opens each way in from the host, and leaves errno and GetLastError() as they were.
class host_guard {
 public:
  host_guard() noexcept;
  host_guard(const host_guard&) = delete;
  host_guard& operator=(const host_guard&) = delete;
  ~host_guard();

 private:
  std::uint32_t last_error_;
  int errno_;
};
using errno_keeper = host_guard;

enum class on_fork : bool { keep };

/// Zeros, or null.
std::byte* map(std::size_t size, on_fork /*unused*/ = on_fork::keep) noexcept;
void unmap(void* address, std::size_t size) noexcept;

/// A number for each thread, at first 0. MinGW's thread_local would allocate.
class thread_number {
 public:
  [[nodiscard]] std::uintptr_t get() const noexcept;
  void set(std::uintptr_t value) noexcept;
  void release() noexcept;

 private:
  std::atomic<std::uint32_t> after_index_{0};
};

/// How many scopes are open, and whether the thread is registering or describing.
inline constinit thread_number open_scopes;
inline constinit thread_number is_preparing;

/// Gives back what outlasts a write, before the binary goes.
void release_all() noexcept;

}  // namespace evtrace::inline v1::detail::sys
