#pragma once

#include "harness.hpp"
#include "windows_trace.hpp"

namespace windows {
using namespace harness;
using namespace std::string_literals;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u64 = std::uint64_t;

enum group : u8 {
  disk = 1,
  fault,
  process,
  file,
  thread,
  tcp,
  udp = 8,
  registry,
  perf = 0x0F,
  walk = 0x18
};

/// Saves it as t.etl. Gives what jq makes of each record whose name matches.
inline std::string shown(const windows_trace& trace, const std::string& name,
                         const std::string& filter, words options = {}) {
  write("t.etl", trace.bytes());
  options.insert(options.begin(), {"decode", "t.etl", "--format", "json"});
  return jq("select(.event | test(\"" + name + "\")) | " + filter, tool_output(options));
}

inline std::string queried(const std::string& query) {
  return jq("[.[]]", tool_output({"sql", "t.etl", "--json", "--query", query}));
}

}  // namespace windows
