#pragma once

#include <atomic>
#include <mutex>

#include "cli/command.hpp"
#include "cli/reading/progress_bar.hpp"
#include "decoder/diagnostics.hpp"

namespace evtrace::inline v1::cli {

/// Tells the user what is wrong with the traces, around the progress bar. Any thread may complain.
class complaint_log {
 public:
  decode::diagnostics diagnostics();
  void show_progress(double fraction);
  void erase_progress() { progress_.erase(); }

  [[nodiscard]] int status() const { return has_damage_ ? damaged_input : success; }

  /// Some of what the user has been told. It is sorted, since the order of the threads varies.
  [[nodiscard]] const std::vector<std::string>& kept() const { return kept_; }

 private:
  void complain(const std::string& complaint);

  std::mutex mutex_;
  progress_bar progress_;
  std::atomic<bool> has_damage_ = false;
  std::vector<std::string> kept_;
};

}  // namespace evtrace::inline v1::cli
