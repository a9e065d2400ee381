#include "session_control.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fail.hpp"
#include "requests.hpp"
#include "session_status.hpp"

namespace evtrace::inline v1::cli {
namespace {

constexpr std::string_view ready_word = "ready";

const collect::shared_recording* stopped_by_signals = nullptr;

/// Tells the waiting parent through `report` that the session is live, or why not.
int run_collector(const collect::session_plan& plan, int report) {
  constexpr int kept = STDERR_FILENO + 1;
  // Whatever else the shell left open, a pipe say, must not stay open as long as the session.
  ::dup2(report, kept);
  ::closefrom(kept + 1);
  std::optional<collect::shared_recording> recording;
  try {
    recording.emplace(plan, tell);
  } catch (const std::exception& cause) {
    write_all(kept, cause.what(), "the pipe");
    return failure;
  }
  stop_on_signals(*recording);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const sys::descriptor nothing = sys::open_at(AT_FDCWD, "/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::dup2(nothing.get(), stream);
  // Neither failure matters: the session's paths are absolute, and it runs on without its parent.
  std::ignore = ::chdir("/");
  std::ignore = ::write(kept, ready_word.data(), ready_word.size());
  ::close(kept);
  recording->run();
  return success;
}

}  // namespace

void start_in_background(const collect::session_plan& plan) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) fail_with_errno(plan.name, "make a pipe");
  const pid_t child = ::fork();
  if (child < 0) fail_with_errno(plan.name, "start the collector");
  if (child == 0) {
    // Twice, so that the collector has no terminal and is nobody's child.
    ::setsid();
    ::_exit(::fork() == 0 ? run_collector(plan, ends[1]) : success);
  }
  const sys::descriptor report{ends[0]};
  ::close(ends[1]);
  ::waitpid(child, nullptr, 0);
  const std::string answer = read_all(report, 1, "the collector's pipe");
  if (answer != ready_word)
    throw error{answer.empty() ? "the collector ended before its session was live" : answer};
}

void stop_on_signals(const collect::shared_recording& recording) {
  stopped_by_signals = &recording;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    static_cast<void>(std::signal(number, [](int) {
      const sys::errno_keeper keeper;
      stopped_by_signals->request_stop();  // NOLINT(bugprone-signal-handler): an atomic and a futex
    }));
  }
}

collect::listed_session find_running(const collect::registry& table, const std::string& name) {
  collect::listed_session session = table.find(name);
  if (!session.alive)
    fail("the collector of '{}' has died; `evtrace recover` saves what it left", name);
  return session;
}

void ask_collector(const collect::pool& shared, collect::request_counter& request,
                   std::chrono::seconds patience) {
  const collect::reply answer = collect::ask(shared, request, patience);
  if (answer == collect::reply::collector_gone)
    fail("the collector of '{}' has ended; `evtrace recover` saves what it left", shared.name());
  if (answer == collect::reply::timed_out) {
    fail(
        "the collector of '{}', process {}, has not answered for {} seconds. Its events are left "
        "in shared memory: continue it, or "
        "kill it and run `evtrace recover`",
        shared.name(), shared.description().collector_process, patience.count());
  }
}

void update_session(const std::string& name,
                    const std::function<void(collect::session_filter&)>& change) {
  const collect::registry table;
  const sys::descriptor lock = table.lock();
  const std::size_t slot = find_running(table, name).slot.value();
  collect::session_filter filter = collect::load_filter(table.slot(slot));
  change(filter);
  table.update(slot, filter);
}

int stop_session(const std::string& name) {
  const collect::registry table;
  const collect::listed_session session = table.find(name);
  if (!session.alive) return recover_session(table, session, {});
  const collect::session_filter filter = collect::load_filter(table.slot(session.slot.value()));
  ask_collector(session.shared, session.shared.area().mailbox.stop);
  return tell_outcome(table, session.shared, filter);
}

int recover_session(const collect::registry& table, const collect::listed_session& dead,
                    const collect::recovery_options& options) {
  const collect::recovery_result result = collect::recover(table, dead, options);
  if (result.path.empty()) {
    tell(fmt::format("the collector of '{}' had died; its session is removed", dead.shared.name()));
  } else {
    tell(fmt::format("recovered {} events of '{}': {} in {}", result.events_added,
                     dead.shared.name(), counts_text(result.report), result.path));
  }
  return success;
}

}  // namespace evtrace::inline v1::cli
