#pragma once

#include <list>
#include <unordered_map>

#include "analysis/spans/span.hpp"
#include "analysis/trace_reading.hpp"

namespace evtrace::inline v1::analysis {

/// Where a Stop looks for its Start: in an activity, or else on a thread.
struct span_home {
  guid activity{};
  thread_id thread{};

  span_home(const guid& in, const thread_id& on)
      : activity{in}, thread{in == guid{} ? on : thread_id{}} {}
  friend bool operator==(const span_home&, const span_home&) = default;
};

struct open_span : span {
  span_home home{{}, {}};
  std::size_t pairing = 0;  ///< Equal for the Starts and Stops that may pair.
  model::event_descriptor descriptor{};
  selection::time began = selection::time::inside;
  std::size_t weight = 0;
  decode::kept_event start;
};

/// The spans that await their Stop, by age and by home. It reuses their memory.
class open_spans {
 public:
  using handle = std::list<open_span>::iterator;

  /// For the caller to fill in. It may hold what an earlier span left.
  handle add(const span_home& home);
  void remove(handle open);

  /// Oldest first. Valid until the next change.
  [[nodiscard]] std::span<const handle> at(const span_home& home) const;

  [[nodiscard]] const std::list<open_span>& by_age() const { return open_; }
  [[nodiscard]] handle oldest() { return open_.begin(); }

 private:
  struct home_hash {
    std::size_t operator()(const span_home& home) const noexcept;
  };
  using home_map = std::unordered_map<span_home, std::vector<handle>, home_hash>;

  std::list<open_span> open_;
  std::list<open_span> spare_;
  home_map by_home_;
  std::vector<home_map::node_type> spare_homes_;
};

}  // namespace evtrace::inline v1::analysis
