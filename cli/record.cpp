#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "commands.hpp"
#include "fail.hpp"
#include "file_sink.hpp"
#include "interest.hpp"
#include "session_arguments.hpp"
#include "session_status.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr int not_found_status = 127;
constexpr int not_executable_status = 126;
constexpr int killed_status = 128;
constexpr std::chrono::seconds patience_with_descendants{2};

/// Runs a command, passes signals on to it, and adopts its orphans so that they stay descendants.
class supervisor {
 public:
  supervisor() {
    ::sigemptyset(&handled_);
    for (const int number :
         {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH})
      ::sigaddset(&handled_, number);
    ::pthread_sigmask(SIG_BLOCK, &handled_, &original_mask_);
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  }

  /// Returns 0, or the errno.
  int spawn(arguments command) {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &original_mask_);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int code =
        ::posix_spawnp(&command_, words[0], nullptr, &attributes, words.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    return code;
  }

  /// The command's exit status, as a shell gives it.
  int wait() {
    while (!status_) {
      siginfo_t signal{};
      if (::sigwaitinfo(&handled_, &signal) == SIGCHLD) {
        reap();
      } else if (signal.si_signo != 0 &&
                 (signal.si_code != SI_KERNEL || signal.si_signo == SIGHUP)) {
        // What comes from the terminal has reached the command already.
        ::kill(command_, signal.si_signo);
      }
    }
    const auto deadline = std::chrono::steady_clock::now() + patience_with_descendants;
    while (reap()) {
      const timespec moment{.tv_sec = 0, .tv_nsec = 50'000'000};
      const int signal = ::sigtimedwait(&handled_, nullptr, &moment);
      if ((signal > 0 && signal != SIGCHLD) || std::chrono::steady_clock::now() > deadline) {
        tell("some of the command's descendants are still running, and are no longer recorded");
        break;
      }
    }
    return *status_;
  }

 private:
  /// Returns whether any child is left.
  bool reap() {
    for (int status = 0;;) {
      const pid_t ended = ::waitpid(-1, &status, WNOHANG);
      if (ended <= 0) return ended == 0;
      if (ended == command_)
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : killed_status + WTERMSIG(status);
    }
  }

  sigset_t handled_{};
  sigset_t original_mask_{};
  pid_t command_ = 0;
  std::optional<int> status_;
};

int record(collect::session_plan plan, const arguments& command) {
  if (plan.path.empty()) throw usage_error{"give the file to write with -o FILE"};
  if (command.empty()) throw usage_error{"give the command to run, after --"};
  plan.descendants_only = true;
  supervisor children;
  collect::shared_recording recording{plan, tell};
  const char* const outer = std::getenv(detail::recording_variable);
  ::setenv(detail::recording_variable,
           fmt::format("{:x},{}", recording.shared().id(), outer != nullptr ? outer : "").c_str(),
           1);

  worker collector{"evtrace"};
  collector.run([&] { recording.run(); });
  const int spawn_error = children.spawn(command);
  const int status = spawn_error == 0 ? children.wait() : 0;
  recording.request_stop();
  collector.wait();
  if (spawn_error != 0) {
    const std::string empty_trace =
        collect::numbered_path(plan.path, recording.shared().area().status.file_number);
    if (std::filesystem::is_regular_file(empty_trace)) std::filesystem::remove(empty_trace);
    tell(fmt::format("{}: cannot run: {}", command[0],
                     std::generic_category().message(spawn_error)));
    return spawn_error == ENOENT ? not_found_status : not_executable_status;
  }
  tell_outcome(recording.table(), recording.shared(), recording.final_filter());
  return status;
}

}  // namespace

std::function<int()> record_command(command_line& line) {
  const auto given = std::make_shared<recording_arguments>();
  const auto command = std::make_shared<arguments>();
  given->declare(line);
  line.verbatim_tail("COMMAND", *command, "The command and its arguments, after --");
  line.footer("The exit status is the command's.");
  return [given, command] {
    return record(given->plan(fmt::format("record-{}", ::getpid())), *command);
  };
}

}  // namespace evtrace::inline v1::cli
