#pragma once

#include "session/reach/file_keeper.hpp"
#include "session/reach/target.hpp"

namespace evtrace::inline v1::collect {

/// Lets the next envoy inherit a mapping, and so use a file that it cannot open.
std::span<std::byte> pass_to_envoy(const mapping& memory);

/// A child process with the rights of a target, and no others. It reads that one's shared memory,
/// which a less trusted user can write. Its files stay in this process, with a file_keeper.
class envoy {
 public:
  /// Runs in the child, in the target's runtime folder. What it throws comes out of receive().
  using errand = std::function<void(const channel& parent, file_store& files)>;

  /// The caller must have no other thread. `progress` rises while files are written.
  envoy(const target& where, file_keeper& files, std::atomic<std::uint64_t>& progress,
        const errand& work);
  envoy(const envoy&) = delete;
  envoy& operator=(const envoy&) = delete;
  ~envoy();

  /// The next message, whose first field is empty. Throws if the child has failed or does not
  /// answer.
  message receive();
  message ask(std::initializer_list<std::string_view> request);

 private:
  std::pair<channel, channel> commands_ = channel::make_pair();
  std::pair<channel, channel> file_requests_ = channel::make_pair();
  std::atomic<std::uint64_t>& progress_;
  pid_t child_;
  std::optional<worker> keeper_;
};

}  // namespace evtrace::inline v1::collect
