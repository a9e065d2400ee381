#include "session/drain/process_handle.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>

#include "session/control/proc_files.hpp"

namespace evtrace::inline v1::collect {
namespace {

/// Linux 6.15's, which the headers of older systems lack.
struct pidfd_exit_info {
  static constexpr std::uint64_t has_exit_code = 1 << 3;

  std::uint64_t mask = has_exit_code;
  std::array<std::uint32_t, 13> other_facts{};
  std::int32_t exit_code = 0;
};

constexpr std::uint64_t exiting_flag = 4;  // PF_EXITING

}  // namespace

process_handle::process_handle(std::uint32_t id, bool hold, const descriptor* stat_file)
    : id_{id},
      pidfd_{hold ? static_cast<int>(::syscall(SYS_pidfd_open, id, 0)) : -1},
      stat_file_{stat_file} {}

bool process_handle::has_exited() const {
  pollfd ended{.fd = pidfd_.get(), .events = POLLIN, .revents = 0};
  return pidfd_ ? ::poll(&ended, 1, 0) > 0 : is_reaped();
}

bool process_handle::is_reaped() const {
  const long result = pidfd_ ? ::syscall(SYS_pidfd_send_signal, pidfd_.get(), 0, nullptr, 0)
                             : ::kill(static_cast<pid_t>(id_), 0);
  return result != 0 && errno == ESRCH;
}

std::optional<int> process_handle::kept_status() const {
  pidfd_exit_info info;
  if (!pidfd_ || ::ioctl(pidfd_.get(), _IOWR(0xFF, 11, pidfd_exit_info), &info) != 0 ||
      (info.mask & pidfd_exit_info::has_exit_code) == 0)
    return std::nullopt;
  return info.exit_code;
}

std::string process_handle::stat_text() const {
  if (stat_file_ == nullptr) return proc_shows_own_namespace() ? proc_file(id_, "stat") : "";
  std::array<char, 2048> text{};
  const ssize_t size = ::pread(stat_file_->get(), text.data(), text.size(), 0);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

process_handle::fate process_handle::look() const {
  if (const std::optional<int> status = kept_status()) return {.status = status};
  const std::string stat = stat_text();
  // To a caller who may not inspect the process, its exit code reads as 0.
  const bool may_inspect = proc_shows_own_namespace() && pid_namespace_of(id_) != 0;
  // Asked after the reading, which might have been of another process with this id.
  if (is_reaped()) return {.status = kept_status()};
  const std::optional<std::uint64_t> flags = number_in_stat(stat, stat_field::flags);
  if (!flags) return {.is_running = pidfd_ && !has_exited(), .may_be_told_later = true};
  if ((*flags & exiting_flag) == 0) return {.is_running = true};
  const std::uint64_t code = number_in_stat(stat, stat_field::exit_code).value_or(0);
  if (code == 0 && !may_inspect) return {.may_be_told_later = true};
  return {.status = static_cast<int>(code)};
}

}  // namespace evtrace::inline v1::collect
