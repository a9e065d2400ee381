#pragma once

#include "session/ring/flight_recorder.hpp"

namespace evtrace::inline v1::collect {

struct service_hooks {
  std::function<void()> disable;  ///< Takes the session out of its table. Must not throw.
  std::function<void(const std::string&)> on_failure{};
  std::function<void(bool will_flush)> before_round{};
  std::function<void()> before_removal{};  ///< The last look at the pool's schemas.
};

/// Runs a collector until it is asked to stop or ends at its size limit, then closes the session.
void serve(const pool& shared, collector& work, flight_recorder* ring,
           const service_hooks& hooks) noexcept;

}  // namespace evtrace::inline v1::collect
