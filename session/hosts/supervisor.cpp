#include "session/hosts/supervisor.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "support/tell.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr int killed_status = 128;
constexpr std::chrono::seconds patience_with_descendants{2};

}  // namespace

supervisor::supervisor() {
  ::sigemptyset(&handled_);
  for (const int number :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH})
    ::sigaddset(&handled_, number);
  ::pthread_sigmask(SIG_BLOCK, &handled_, &original_mask_);
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int supervisor::obstacle(const std::string& program) {
  const auto fault_of = [](const std::string& path) {
    return ::access(path.c_str(), X_OK) == 0 ? 0 : errno;
  };
  if (program.find('/') != std::string::npos) return fault_of(program);
  const char* const search_path = std::getenv("PATH");
  if (search_path == nullptr || fault_of(program) == 0) return 0;
  const auto holds_it = [&](std::string_view folder) {
    return fault_of(std::string{folder} + "/" + program) != ENOENT;
  };
  return std::ranges::any_of(split(search_path, ":"), holds_it) ? 0 : ENOENT;
}

int supervisor::spawn(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &original_mask_);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int code = ::posix_spawnp(&command_, words[0], nullptr, &attributes, words.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  return code;
}

int supervisor::wait() {
  while (!status_) {
    siginfo_t signal{};
    if (::sigwaitinfo(&handled_, &signal) == SIGCHLD) {
      reap();
    } else if (signal.si_signo != 0 && (signal.si_code != SI_KERNEL || signal.si_signo == SIGHUP)) {
      // What comes from the terminal has reached the command already.
      ::kill(command_, signal.si_signo);
    }
  }
  const auto deadline = std::chrono::steady_clock::now() + patience_with_descendants;
  while (reap()) {
    const timespec moment{.tv_sec = 0, .tv_nsec = 50'000'000};
    const int signal = ::sigtimedwait(&handled_, nullptr, &moment);
    const bool is_interrupted = signal > 0 && signal != SIGCHLD && signal != SIGWINCH;
    if (is_interrupted || std::chrono::steady_clock::now() > deadline) {
      tell("some of the command's descendants are still running, and are no longer recorded");
      break;
    }
  }
  return *status_;
}

std::optional<int> supervisor::take_status(std::uint32_t child) {
  const std::scoped_lock lock{mutex_};
  const int* const found = reaped_.find(child);
  const std::optional<int> status = found != nullptr ? std::optional{*found} : std::nullopt;
  reaped_.erase(child);
  return status;
}

bool supervisor::reap() {
  const std::scoped_lock lock{mutex_};
  for (int status = 0;;) {
    const pid_t ended = ::waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    reaped_.set(static_cast<std::uint32_t>(ended), status);
    if (ended == command_)
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : killed_status + WTERMSIG(status);
  }
}

}  // namespace evtrace::inline v1::collect
