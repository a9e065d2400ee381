#pragma once

#include "session/control/registry.hpp"
#include "session/hosts/service.hpp"
#include "session/sinks/live_sink.hpp"
#include "session/sinks/ring_sink.hpp"

namespace evtrace::inline v1::collect {

struct session_plan {
  std::string name{};
  std::string path{};
  session_settings settings{};
  session_filter filter{};
  bool descendants_only = false;
};

/// A session in the user's table, with this process as its collector.
class shared_recording {
 public:
  /// Live once it returns. Dead sessions that are in its way are recovered, and `tell` says so.
  shared_recording(const session_plan& plan, const std::function<void(const std::string&)>& tell);
  shared_recording(const shared_recording&) = delete;
  shared_recording& operator=(const shared_recording&) = delete;
  ~shared_recording() = default;

  /// Collects until the session is stopped.
  void run() noexcept;

  /// Safe in a signal handler.
  void request_stop() const noexcept;

  [[nodiscard]] const registry& table() const { return table_; }
  [[nodiscard]] const pool& shared() const { return *pool_; }

  /// As it was when the session stopped.
  [[nodiscard]] const session_filter& final_filter() const { return final_filter_; }

  /// Only for destination::live.
  [[nodiscard]] live_sink& live() const { return static_cast<live_sink&>(*sink_); }

 private:
  std::size_t make_way(const session_description& wanted,
                       const std::function<void(const std::string&)>& tell) const;
  void make_sink(const session_description& description);
  [[nodiscard]] ring_snapshot snapshot() const;
  void serve_snapshot(std::uint32_t asked);

  registry table_;
  std::size_t slot_ = 0;
  std::optional<pool> pool_;
  std::optional<etl::buffer> open_;
  std::unique_ptr<sink> sink_;
  std::optional<collector> collector_;
  session_filter final_filter_;
  std::uint32_t snapshots_taken_ = 0;
  std::optional<worker> snapshot_saver_;
};

}  // namespace evtrace::inline v1::collect
