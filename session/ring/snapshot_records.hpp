#pragma once

#include <map>

#include "etl/read/record.hpp"
#include "session/ring/ring_segment.hpp"
#include "writer/record_file.hpp"

namespace evtrace::inline v1::collect {

/// Adds a ring's records to a file, and puts the kept events among them by time.
class snapshot_records {
 public:
  /// The events are in the order of their times. They and the file must outlive this.
  snapshot_records(record_file& file, std::span<const kept_event> kept)
      : file_{file}, kept_{kept} {}

  /// Records of the session's own, which all get this time.
  void add_at(std::uint64_t time, byte_view records);

  [[nodiscard]] bool has_kept_before(std::uint64_t time) const {
    return !kept_.empty() && kept_.front().time < time;
  }
  void add_kept_before(std::uint64_t time);

  /// A segment's buffers must all be given to this, or none.
  void add_among_kept(const etl::stored_buffer& buffer);

 private:
  /// Whether it is about a thread, its process, and that thread or else the provider that it binds.
  using context_key = std::tuple<bool, std::uint32_t, guid>;

  template <class Visit>
  void for_each_record(byte_view records, Visit visit) const;

  record_file& file_;
  std::span<const kept_event> kept_;
  /// What the ring's records have last said. A kept event may unsay it.
  std::map<context_key, std::vector<std::byte>> context_;
};

}  // namespace evtrace::inline v1::collect
