#pragma once

#include <map>

#include "decoder/schemas/schema_arena.hpp"
#include "etl/read/record.hpp"

namespace evtrace::inline v1::decode {

/// Schemas for kernel and classic records. Those that manifest/kernel has no table for get only a
/// class and an opcode.
class classic_schemas {
 public:
  explicit classic_schemas(schema_arena& arena) : arena_{arena} {}

  const event_schema& schema_for(const etl::record& record);

 private:
  schema_arena& arena_;
  std::map<std::tuple<guid, int, std::uint8_t, std::uint8_t>, const event_schema*> known_;
};

}  // namespace evtrace::inline v1::decode
