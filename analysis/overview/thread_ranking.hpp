#pragma once

#include <map>

#include "analysis/vocabulary.hpp"
#include "support/largest.hpp"

namespace evtrace::inline v1::analysis {

/// Which threads matter most: those with the longest spans, and then those with the most events.
class thread_ranking {
 public:
  void add_event(const thread_id& writer) {
    if (std::int64_t* const weight = weight_of(writer)) ++*weight;
  }

  void add(const span& finished) {
    if (std::int64_t* const weight = weight_of(finished.thread))
      *weight = std::max(*weight, beyond_any_count + finished.time.length());
  }

  [[nodiscard]] std::vector<thread_id> foremost(std::size_t most) const {
    largest<thread_id> chosen{most};
    for (const auto& [id, weight] : weights_) {
      if (chosen.would_keep(weight)) chosen.add(weight, id);
    }
    return chosen.take();
  }

 private:
  static constexpr std::int64_t beyond_any_count = std::int64_t{1} << 50;
  static constexpr std::size_t max_counted = 500'000;

  [[gnu::always_inline]] std::int64_t* weight_of(const thread_id& id) {
    if (last_weight_ == nullptr || id != last_) [[unlikely]] {
      last_ = id;
      last_weight_ =
          weights_.size() < max_counted || weights_.contains(id) ? &weights_[id] : nullptr;
    }
    return last_weight_;
  }

  std::map<thread_id, std::int64_t> weights_;
  thread_id last_;
  std::int64_t* last_weight_ = nullptr;
};

}  // namespace evtrace::inline v1::analysis
