#pragma once

#include <memory>

#include "etl/write/direct_file.hpp"
#include "session/reach/channel.hpp"
#include "session/reach/file_rules.hpp"

namespace evtrace::inline v1::collect {

/// Does to files what an envoy asks, with the caller's rights. It trusts nothing that it is sent:
/// it does only what its rules allow, and follows no other user's link.
class file_keeper {
 public:
  file_keeper(file_orders orders, std::atomic<std::uint32_t>& first_own_file)
      : rules_{std::move(orders), first_own_file} {}

  /// One more file, in place of the last that was allowed. Any thread may call it.
  void allow(const std::string& path, bool overwrite) { rules_.allow(path, overwrite); }
  /// Until the envoy has gone. `progress` rises with each request.
  void serve(const channel& envoy, std::atomic<std::uint64_t>& progress);

 private:
  struct open_trace {
    std::unique_ptr<etl::direct_file> file;
    file_rules::access access;
  };

  std::string on_path(const message& request);
  std::string open(const file_facts& file, etl::open_request how, const descriptor& folder);
  std::string on_open_file(const message& request);

  file_rules rules_;
  std::map<std::string, open_trace> open_;
};

}  // namespace evtrace::inline v1::collect
