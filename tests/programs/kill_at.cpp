// kill_at N all|changes COMMAND...
// Kills the command as one of its threads enters its Nth system call, counted from its first use of
// the runtime folder. "changes" counts only those that change a file. Ends after all its
// descendants.

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace {

bool makes_folder(std::uint64_t call) {
#ifdef SYS_mkdir
  if (call == SYS_mkdir) return true;
#endif
  return call == SYS_mkdirat;
}

bool changes_a_file(const __ptrace_syscall_info& info) {
  const std::uint64_t call = info.entry.nr;
#ifdef SYS_unlink
  if (call == SYS_unlink || call == SYS_rename) return true;
#endif
  return call == SYS_pwrite64 || call == SYS_ftruncate || call == SYS_fallocate ||
         call == SYS_unlinkat || call == SYS_renameat ||
         (call == SYS_openat && (info.entry.args[2] & O_CREAT) != 0);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  long calls_left = std::stol(argv[1]);
  const bool counts_all = std::string{argv[2]} == "all";
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t command = fork();
  if (command == 0) {
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1);  // That needs to be the tracer itself.
    ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    execvp(argv[3], argv + 3);
    _exit(127);
  }
  int status = 0;
  waitpid(command, &status, 0);
  ptrace(PTRACE_SETOPTIONS, command, nullptr,
         PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL);
  ptrace(PTRACE_SYSCALL, command, nullptr, nullptr);
  int result = 0;
  bool counting = false;
  for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status)) {
      if (thread == command)
        result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      continue;
    }
    const int signal = WSTOPSIG(status);
    if (__ptrace_syscall_info info{};
        signal == (SIGTRAP | 0x80) &&
        ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info) > 0 &&
        info.op == PTRACE_SYSCALL_INFO_ENTRY) {
      counting = counting || makes_folder(info.entry.nr);
      if (counting && (counts_all || changes_a_file(info)) && --calls_left == 0)
        kill(command, SIGKILL);
    }
    const bool is_the_tracers = (signal & 0x7F) == SIGTRAP || signal == SIGSTOP;
    ptrace(PTRACE_SYSCALL, thread, nullptr, static_cast<long>(is_the_tracers ? 0 : signal));
  }
  return result;
}
