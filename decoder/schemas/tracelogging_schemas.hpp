#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "decoder/schemas/schema_arena.hpp"
#include "etl/read/located_record.hpp"

namespace evtrace::inline v1::decode {

/// Schemas from the metadata that TraceLogging events carry.
class tracelogging_schemas {
 public:
  explicit tracelogging_schemas(schema_arena& arena) : arena_{arena} {}

  /// `texts`, if not null, is a manifest's schema of the same event, with its message and names.
  const event_schema& schema_for(const etl::located_record& record, const event_schema* texts);

 private:
  /// All that a schema is made from.
  struct description {
    std::string_view metadata;
    std::string_view traits;
    guid provider;
    const event_schema* texts;
    bool is_from_windows;
    friend bool operator==(const description&, const description&) = default;
  };

  struct description_hash {
    std::size_t operator()(const description& of) const noexcept {
      return std::hash<std::string_view>{}(of.metadata) + std::hash<std::string_view>{}(of.traits) +
             of.provider.data1;
    }
  };

  const event_schema& add(description found);

  schema_arena& arena_;
  boost::unordered_flat_map<description, const event_schema*, description_hash> known_;
  std::deque<std::string> texts_;  ///< Which the keys point into.
};

}  // namespace evtrace::inline v1::decode
