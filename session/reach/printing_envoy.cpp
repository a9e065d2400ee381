#include "session/reach/printing_envoy.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "session/control/stop_signals.hpp"
#include "session/reach/confinement.hpp"
#include "support/fail.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::collect {
namespace {

volatile std::sig_atomic_t child_to_stop = 0;

/// Its user may have suspended it.
void stop_child(int /*signal*/) {
  ::kill(child_to_stop, SIGTERM);
  ::kill(child_to_stop, SIGCONT);
}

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

printing_envoy::printing_envoy(const target& where, const errand& work) : child_{fork_envoy()} {
  if (child_ == 0) {
    try {
      close_inherited_files(where, output_.second.number(), errors_.second.number(),
                            {requests_.second.number()});
      confine_to(where);
      ::prctl(PR_SET_PDEATHSIG, SIGTERM);  // Only now, since a change of user clears it.
      ::_exit(work(requests_.second));
    } catch (const std::exception& cause) {
      tell(cause.what());
      ::_exit(EXIT_FAILURE);
    }
  }
  for (auto* const ends : {&output_, &errors_, &requests_}) ends->second = channel{descriptor{}};
  child_to_stop = child_;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  handle_stop_signals(stop_child);
}

printing_envoy::~printing_envoy() {
  if (child_ == 0) return;
  for (auto* const ends : {&output_, &errors_, &requests_}) ends->first.hang_up();
  stop_child(0);
  wait();
}

int printing_envoy::pass_on_until_it_ends() {
  const channel& output = output_.first;
  const channel& errors = errors_.first;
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
  return wait();
}

int printing_envoy::wait() {
  int status = 0;
  while (::waitpid(child_, &status, 0) < 0 && errno == EINTR) {
  }
  // Its id may now go to any process.
  handle_stop_signals(SIG_DFL);
  child_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

}  // namespace evtrace::inline v1::collect
