#pragma once

#include <unordered_map>

#include "export/files/protobuf.hpp"
#include "output/output_file.hpp"
#include "support/job_pool.hpp"

namespace evtrace::inline v1::exports {

/// Perfetto's packets, as one sequence, with interned names and deflated in groups.
class packet_stream {
 public:
  explicit packet_stream(const output::output_file& output);

  /// `table` is a field of InternedData. A new name goes out with the next packet.
  std::uint64_t intern(unsigned table, const std::string& name);

  /// `field` is one of TracePacket, and `message` its value.
  void add(unsigned field, const std::string& message, std::optional<std::int64_t> time = {});

  void finish();

 private:
  void deflate_packets();
  void write_oldest();

  const output::output_file& output_;
  std::array<std::unordered_map<std::string, std::uint64_t>, 4> ids_;  ///< By table.
  std::string new_names_;
  std::string packets_;
  bool is_first_ = true;
  std::deque<std::pair<std::string, std::future<void>>> deflating_;
  job_pool jobs_;  ///< It is last, so that its threads end before what they use.
};

}  // namespace evtrace::inline v1::exports
