#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "export/files/protobuf.hpp"
#include "output/output_file.hpp"
#include "support/ordered_jobs.hpp"

namespace evtrace::inline v1::exports {

/// Perfetto's packets, as one sequence, with interned names and deflated in groups.
class packet_stream {
 public:
  explicit packet_stream(const output::output_file& output);

  /// `table` is a field of InternedData. A new name goes out with the next packet.
  std::uint64_t intern(unsigned table, std::string_view name);

  /// `field` is one of TracePacket, and `message` its value.
  void add(unsigned field, const std::string& message, std::optional<std::int64_t> time = {});

  void finish();

 private:
  struct known_name {
    unsigned table = 0;
    std::string_view text;
    std::uint64_t id = 0;
  };

  void deflate_packets();

  const output::output_file& output_;
  std::array<
      boost::unordered_flat_map<std::string_view, std::uint64_t, std::hash<std::string_view>>, 4>
      ids_;                        ///< By table.
  std::deque<std::string> names_;  ///< Their keys point into these.
  std::array<known_name, 509> recent_;
  std::string new_names_;
  std::string packets_;
  bool is_first_ = true;
  ordered_jobs deflating_;
};

}  // namespace evtrace::inline v1::exports
