#pragma once

#include "session/reach/channel.hpp"
#include "session/reach/target.hpp"

namespace evtrace::inline v1::collect {

/// An envoy that makes text and no file. This process passes on what it prints.
class printing_envoy {
 public:
  /// Runs in the child, in the target's runtime folder, and gives its exit status.
  using errand = std::function<int(const channel& parent)>;

  /// The caller must have no other thread. The child holds what the caller's memory holds now.
  printing_envoy(const target& where, const errand& work);
  printing_envoy(const printing_envoy&) = delete;
  printing_envoy& operator=(const printing_envoy&) = delete;
  /// Stops one that still runs, and drops its output.
  ~printing_envoy();

  /// For whatever the errand may not do itself.
  [[nodiscard]] const channel& requests() const { return requests_.first; }

  /// Passes on its output, and to it the signals that stop a session. Returns its exit status.
  int pass_on_until_it_ends();

 private:
  int wait();

  std::pair<channel, channel> output_ = channel::make_pair();
  std::pair<channel, channel> errors_ = channel::make_pair();
  std::pair<channel, channel> requests_ = channel::make_pair();
  pid_t child_;
};

}  // namespace evtrace::inline v1::collect
