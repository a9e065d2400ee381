#include "session/reach/envoy.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "session/control/stop_signals.hpp"
#include "session/reach/confinement.hpp"
#include "session/reach/remote_store.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr int seconds_of_patience = 20;

}  // namespace

std::span<std::byte> pass_to_envoy(const mapping& memory) {
  const std::span<std::byte> bytes = memory.bytes();
  if (!bytes.empty() && ::madvise(bytes.data(), bytes.size(), MADV_DOFORK) != 0)
    fail_with_errno("the envoy", "share the ring");
  return bytes;
}

envoy::envoy(const target& where, file_keeper& files, std::atomic<std::uint64_t>& progress,
             const errand& work)
    : progress_{progress}, child_{fork_envoy()} {
  if (child_ == 0) {
    const channel& parent = commands_.second;
    try {
      // A service manager signals every process of a unit, but this one is stopped by its parent.
      handle_stop_signals(SIG_IGN);
      const int nothing = ::open("/dev/null", O_WRONLY);
      close_inherited_files(where, nothing, nothing,
                            {parent.number(), file_requests_.second.number()});
      confine_to(where);
      remote_store store{file_requests_.second};
      work(parent, store);
    } catch (const std::exception& cause) {
      std::ignore = parent.send({cause.what()});
    }
    ::_exit(EXIT_SUCCESS);
  }
  commands_.second = channel{descriptor{}};
  file_requests_.second = channel{descriptor{}};
  commands_.first.limit_stalls(std::chrono::seconds{seconds_of_patience});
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

}  // namespace evtrace::inline v1::collect
