#pragma once

#include <evtrace/event_info.hpp>

#include "decoder/events/decoded_event.hpp"
#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::decode {

/// Whether it begins or ends a span: a declared one, a Start/Stop pair, a traced scope, or a
/// disk request, which has only its end.
inline scope_edge edge_of(const decoded_event& event) {
  if (event.schema->statement != nullptr) return event.schema->statement->scope;
  if (event.record->kind != etl::record_kind::event)
    return event.schema->ends_disk_request() && event.unfit == nullptr ? scope_edge::leave
                                                                       : scope_edge::none;
  if (event.header().descriptor.opcode == opcode::start) return scope_edge::enter;
  return event.header().descriptor.opcode == opcode::stop ? scope_edge::leave : scope_edge::none;
}

/// How many of a Stop's fields are its result, which `ended` is not.
inline std::size_t result_fields(const decoded_event& stop) {
  const std::size_t all = stop.top_level.size();
  return stop.schema->role == model::event_role::span && all != 0 && stop.fits() ? all - 1 : all;
}

inline std::string span_name_of(const decoded_event& edge) {
  const event_schema& schema = *edge.schema;
  if (schema.statement != nullptr) return schema.statement->function;
  if (schema.ends_disk_request()) return schema.name;
  return model::span_name(schema.shown.task, schema.shown.task.empty() ? edge.name_label() : "");
}

}  // namespace evtrace::inline v1::decode
