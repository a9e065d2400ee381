#pragma once

#include "session/collector.hpp"

namespace evtrace::inline v1::collect {

struct service_hooks {
  std::function<void()> disable;  ///< Takes the session out of its table. Must not throw.
  std::function<void(const std::string&)> on_failure{};
  std::function<void(std::uint32_t snapshots_asked)> after_round{};
  std::function<void()> after_finish{};
};

/// Runs a collector until it is asked to stop or reaches its size limit, then closes the session.
void serve(const pool& shared, collector& work, const service_hooks& hooks) noexcept;

}  // namespace evtrace::inline v1::collect
