#pragma once

#include "session/control/other_versions.hpp"
#include "session/hosts/listed_recording.hpp"

namespace evtrace::inline v1::collect {

/// A session for the programs of one runtime folder, with this process as its collector.
class shared_recording final : public listed_recording {
 public:
  /// Live once it returns. Dead sessions that are in its way are recovered, and `tell` says so.
  shared_recording(const session_plan& plan, const teller& tell,
                   std::string folder = own_runtime_folder(), file_store& files = own_files());

  void run() noexcept override;

  /// Only for destination::live.
  [[nodiscard]] live_sink& live() const { return recording_->live(); }

 private:
  void note_unreached_programs(bool is_asked);

  bool ends_with_command_;
  std::function<std::optional<std::string>()> find_stray_;
  other_version_watch other_versions_;
  std::chrono::steady_clock::time_point next_look_at_folder_;
  std::optional<recording> recording_;
};

}  // namespace evtrace::inline v1::collect
