#include "session/reach/envoy.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>

#include "session/control/stop_signals.hpp"
#include "session/reach/remote_store.hpp"
#include "support/fail.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr int seconds_of_patience = 20;

/// Leaves the child no terminal, and no open file but `output`, `errors` and those `kept`.
void part_from_parent(int output, int errors, std::initializer_list<int> kept) {
  ::setsid();
  ::dup2(output, STDOUT_FILENO);
  ::dup2(errors, STDERR_FILENO);
  ::dup2(open_file("/dev/null", O_RDONLY).get(), STDIN_FILENO);
  const int highest = std::max(kept);
  for (int number = STDERR_FILENO + 1; number < highest; ++number) {
    if (std::ranges::count(kept, number) == 0) ::close(number);
  }
  ::closefrom(highest + 1);
}

pid_t fork_or_fail() {
  const pid_t child = ::fork();
  if (child < 0) fail_with_errno("the envoy", "start");
  return child;
}

volatile std::sig_atomic_t told_of_signals = 0;

/// False once nothing more can come, or be passed on.
bool pass_on(int from, int to) {
  std::array<char, 16384> piece{};
  const ssize_t got = ::read(from, piece.data(), piece.size());
  try {
    if (got > 0) write_all(to, {piece.data(), static_cast<std::size_t>(got)}, "the output");
  } catch (const error&) {
    return false;
  }
  return got > 0 || (got < 0 && errno == EINTR);
}

}  // namespace

envoy::envoy(const target& where, file_keeper& files, std::atomic<std::uint64_t>& progress,
             const errand& work)
    : progress_{progress}, child_{fork_or_fail()} {
  if (child_ == 0) {
    const channel& parent = commands_.second;
    try {
      // A service manager signals every process of a unit, but this one is stopped by its parent.
      handle_stop_signals(SIG_IGN);
      const int nothing = ::open("/dev/null", O_WRONLY);
      part_from_parent(nothing, nothing,
                       {parent.number(), file_requests_.second.number(), where.root.get()});
      enter(where);
      remote_store store{file_requests_.second};
      work(parent, store);
    } catch (const std::exception& cause) {
      std::ignore = parent.send({cause.what()});
    }
    ::_exit(EXIT_SUCCESS);
  }
  commands_.second = channel{descriptor{}};
  file_requests_.second = channel{descriptor{}};
  keeper_.emplace("evtrace-files").run([this, &files] {
    files.serve(file_requests_.first, progress_);
  });
}

envoy::~envoy() {
  ::kill(child_, SIGKILL);
  while (::waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
  file_requests_.first.hang_up();
}

message envoy::receive() {
  std::uint64_t seen = progress_;
  for (int waited = 0; !commands_.first.has_input(std::chrono::seconds{1}); ++waited) {
    if (const std::uint64_t now = progress_; std::exchange(seen, now) != now) waited = 0;
    if (waited == seconds_of_patience)
      fail("the envoy, process {}, has not answered for {} seconds", child_, waited);
  }
  std::optional<message> answer = commands_.first.receive();
  if (!answer) fail("the envoy, process {}, has died", child_);
  if (!answer->front().empty()) throw error{answer->front()};
  return std::move(*answer);
}

message envoy::ask(std::initializer_list<std::string_view> request) {
  std::ignore = commands_.first.send(request);
  return receive();
}

int run_with_rights_of(const target& where, const std::function<int()>& work) {
  auto [output, childs_output] = channel::make_pair();
  auto [errors, childs_errors] = channel::make_pair();
  const pid_t child = fork_or_fail();
  if (child == 0) {
    try {
      part_from_parent(childs_output.number(), childs_errors.number(), {where.root.get()});
      enter(where);
      ::_exit(work());
    } catch (const std::exception& cause) {
      tell(cause.what());
      ::_exit(EXIT_FAILURE);
    }
  }
  childs_output = channel{descriptor{}};
  childs_errors = channel{descriptor{}};
  told_of_signals = child;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  handle_stop_signals([](int) {
    ::kill(told_of_signals, SIGTERM);
    ::kill(told_of_signals, SIGCONT);
  });
  std::array<pollfd, 3> streams{
      {{output.number(), POLLIN, 0}, {errors.number(), POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (::poll(streams.data(), streams.size(), -1) < 0) continue;
    if (streams[2].revents != 0 ||
        (streams[0].revents != 0 && !pass_on(output.number(), STDOUT_FILENO))) {
      output.hang_up();
      streams[0].fd = streams[2].fd = -1;
    }
    if (streams[1].revents != 0 && !pass_on(errors.number(), STDERR_FILENO)) streams[1].fd = -1;
  }
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

}  // namespace evtrace::inline v1::collect
