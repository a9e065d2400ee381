#include "cli/reading/complaint_log.hpp"

namespace evtrace::inline v1::cli {

decode::diagnostics complaint_log::diagnostics() {
  return {.damage =
              [this](const std::string& damage) {
                has_damage_ = true;
                complain(damage);
              },
          .warning = [this](const std::string& warning) { complain(warning); }};
}

void complaint_log::complain(const std::string& complaint) {
  constexpr std::size_t max_kept = 50;
  const std::scoped_lock lock{mutex_};
  kept_.insert(std::ranges::upper_bound(kept_, complaint), complaint);
  if (kept_.size() > max_kept) kept_.pop_back();
  progress_.erase();
  tell(complaint);
}

void complaint_log::show_progress(double fraction) {
  const std::scoped_lock lock{mutex_};
  progress_.show(fraction);
}

}  // namespace evtrace::inline v1::cli
