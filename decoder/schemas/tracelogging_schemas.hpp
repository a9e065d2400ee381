#pragma once

#include <unordered_map>

#include "decoder/schemas/schema_arena.hpp"
#include "etl/read/record_merger.hpp"

namespace evtrace::inline v1::decode {

/// Schemas from the metadata that TraceLogging events carry.
class tracelogging_schemas {
 public:
  explicit tracelogging_schemas(schema_arena& arena) : arena_{arena} {}

  /// `texts`, if not null, is a manifest's schema of the same event, with its message and names.
  const event_schema& schema_for(const etl::located_record& record, const event_schema* texts);

 private:
  schema_arena& arena_;
  std::unordered_map<std::string, const event_schema*> known_;
  std::string key_;
};

}  // namespace evtrace::inline v1::decode
