#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace evtrace::inline v1::collect {

/// Events in the order of their times, such as those of one thread. It knows where they go.
class merge_source {
 public:
  /// Passes on its events up to these ticks, and returns those of the next, if it has one in this
  /// round.
  virtual std::optional<std::uint64_t> deliver_until(std::uint64_t limit) = 0;

 protected:
  ~merge_source() = default;
};

/// Has any number of sources deliver their events in the order of their times.
class merger {
 public:
  void clear() { heap_.clear(); }

  /// It must last until clear(). `ticks` are those of its first event.
  void add(merge_source& source, std::uint64_t ticks);

  void deliver_until(std::uint64_t limit);

 private:
  struct waiting_source {
    std::uint64_t ticks;
    merge_source* source;
  };

  std::vector<waiting_source> heap_;
};

}  // namespace evtrace::inline v1::collect
