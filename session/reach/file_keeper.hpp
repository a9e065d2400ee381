#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "etl/write/direct_file.hpp"
#include "session/reach/channel.hpp"
#include "session/ring/trigger.hpp"

namespace evtrace::inline v1::collect {

/// Does to files what an envoy asks, with the caller's rights. It trusts nothing that it is sent:
/// it touches only the session's own files, and follows no other user's link to them.
class file_keeper {
 public:
  /// `output` and the snapshots' stem are absolute, or empty.
  file_keeper(std::string output, bool rotates, snapshot_policy snapshots);

  /// One more file, in place of the last that was allowed. Any thread may call it.
  void allow(const std::string& path);
  /// Until the envoy has gone. `progress` rises with each request.
  void serve(const channel& envoy, std::atomic<std::uint64_t>& progress);

 private:
  enum class grant : std::uint8_t {
    none,
    history,  ///< It can be listed, made and deleted, but not written again.
    whole
  };
  grant grant_for(const std::string& path);
  grant require_allowed(const std::string& path);
  std::string on_path(const message& request);
  std::string on_open_file(const message& request);

  std::string output_;
  bool rotates_;
  snapshot_policy snapshots_;
  std::mutex mutex_;
  std::string one_more_;
  std::map<std::string, std::unique_ptr<etl::direct_file>> open_;
};

}  // namespace evtrace::inline v1::collect
