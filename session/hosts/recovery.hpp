#pragma once

#include "session/control/registry.hpp"

namespace evtrace::inline v1::collect {

struct recovery_options {
  std::string other_file{};  ///< For what is left, instead of the session's own file.
  bool discard = false;
};

struct recovery_result {
  std::string path;  ///< Empty if nothing was written.
  std::uint64_t events_added = 0;
  session_report report{};
};

/// Adds what a dead session still has in shared memory to its file, and frees the rest of it.
/// If that throws, the session is still there to be recovered.
recovery_result recover(const registry& table, const listed_session& dead,
                        const recovery_options& options);

}  // namespace evtrace::inline v1::collect
