#pragma once

#include <deque>
#include <map>

#include "decoder/diagnostics.hpp"
#include "decoder/schemas/schema_arena.hpp"
#include "etl/read/located_record.hpp"
#include "manifest/tdh/event_info.hpp"

namespace evtrace::inline v1::decode {

/// The TRACE_EVENT_INFO and EVENT_MAP_INFO records of merged traces. The first of each counts.
struct event_info_records {
  static constexpr std::size_t max_bytes = 64 << 20;

  struct stored_info {
    std::vector<std::byte> bytes;
    std::string place;  ///< Its file and offset, to go before a complaint.
  };

  void add_event(const etl::located_record& record);
  void add_map(const etl::located_record& record);

  std::map<model::described_event, stored_info> events;
  std::map<std::pair<guid, std::string>, model::value_map> maps;
  std::vector<std::string> faults;

 private:
  bool has_room_for(const etl::located_record& record);

  std::size_t bytes_ = 0;
};

/// Makes schemas of them, at first use.
class event_info_store {
 public:
  event_info_store(const event_info_records& records, schema_arena& arena,
                   const diagnostics& complain);

  /// Null unless the traces describe this very event and version.
  const event_schema* schema_for(const etl::record& record);

 private:
  const event_schema* make_schema(const event_info_records::stored_info& info, bool is_classic);

  const event_info_records& records_;
  schema_arena& arena_;
  const diagnostics& complain_;
  std::deque<model::provider> providers_;
  std::map<model::described_event, const event_schema*> schemas_;
  std::size_t map_bytes_ = 0;
};

}  // namespace evtrace::inline v1::decode
