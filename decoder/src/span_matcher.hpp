#pragma once

#include <map>

#include "decoded_event.hpp"
#include "time_text.hpp"
#include "wpp_format.hpp"

namespace evtrace::inline v1::decode {

/// What is remembered of a Start event until its Stop.
struct open_span {
  std::string name;
  std::string provider;
  moment time;
  std::uint32_t process;
  std::uint32_t thread;
  guid activity;
  std::string details;
};

scope_edge edge_of(const decoded_event& event);

/// Pairs each Stop with the latest Start of its task: in its activity if it has one, else on its
/// thread. Traced scopes pair in the same way.
class span_matcher {
 public:
  /// Starts that never stop must not use up memory. Beyond this they are only counted.
  static constexpr std::size_t most_open = 1 << 16;

  /// False if too many are open.
  bool start(const decoded_event& event, std::string details);
  std::optional<open_span> stop(const decoded_event& event);
  std::vector<open_span> take_unfinished();

 private:
  using key = std::tuple<guid, std::string, guid, std::uint64_t>;
  static key key_of(const decoded_event& event);

  std::map<key, std::vector<open_span>> open_;
  std::size_t open_count_ = 0;
};

}  // namespace evtrace::inline v1::decode
