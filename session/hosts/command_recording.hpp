#pragma once

#include "session/hosts/shared_recording.hpp"
#include "session/hosts/supervisor.hpp"

namespace evtrace::inline v1::collect {

/// A session that records one command and its descendants, with this process as their parent.
class command_recording {
 public:
  struct ending {
    int spawn_error;  ///< An errno. With one, the empty trace has been removed.
    int status;       ///< As a shell gives it.
  };

  explicit command_recording(session_plan plan);

  /// Runs the command to its end, and stops the session.
  ending run(const std::vector<std::string>& command);

  [[nodiscard]] const shared_recording& recording() const { return recording_; }

 private:
  void note_unreached_programs() const;

  supervisor children_;
  shared_recording recording_;
  descriptor notices_;  ///< From descendants that have another runtime folder.
};

}  // namespace evtrace::inline v1::collect
