#include "export/otlp/w3c_ids.hpp"

namespace evtrace::inline v1::exports {
namespace {

/// The same in each export, whatever other files are read with it.
std::uint64_t made_up_id(const etl::located_record& first) {
  std::uint64_t hash = 0;
  for (const std::uint64_t part :
       {static_cast<std::uint64_t>(first.time.filetime), first.header.ticks, first.offset(),
        std::uint64_t{first.header.process_id} << 32 | first.header.thread_id})
    hash = detail::combine_hash(hash, part);
  return hash | 1;
}

}  // namespace

detail::trace_id w3c_id_maker::trace_of(const guid& activity) {
  const std::uint64_t family = detail::family_of(activity);
  const detail::trace_id* const known = traces_.find(family);
  return known != nullptr ? *known : detail::trace_id::of_family(family);
}

w3c_ids w3c_id_maker::of_activity(const guid& activity) {
  if (activity == guid{}) return {};
  return {trace_of(activity), detail::span_number_of(activity)};
}

w3c_ids w3c_id_maker::of_span(const analysis::span& found, const decode::decoded_event& first,
                              const analysis::span* owner, const w3c_ids* owners) {
  const guid& above = found.parent != guid{} ? found.parent : found.activity;
  // A thread's outer scope is no parent for a request that comes from elsewhere.
  const bool is_inside = owner != nullptr && (above == guid{} || owner->activity == above);
  w3c_ids ids;
  if (is_inside) {
    ids = {owners->trace, 0, owners->span};
  } else if (above != guid{}) {
    ids = {trace_of(above), 0, found.parent != guid{} ? detail::span_number_of(found.parent) : 0};
  }
  ids.trace = first.trace().value_or(ids.trace);

  // Of the spans that share an activity, the first is the one that a traceparent names.
  const bool is_first = found.activity != guid{} && !is_inside && !found.has_own_activity &&
                        shared_activities_.find(found.activity) == nullptr;
  if (is_first) shared_activities_.set(found.activity, true);
  if (found.has_own_activity || is_first) ids.span = detail::span_number_of(found.activity);
  // Windows' activities may differ only in their first half.
  const bool is_evtraces = !first.type->is_from_windows;
  if (ids.span == 0 || !is_evtraces) ids.span = made_up_id(first.record);
  if (!is_inside && !is_evtraces) ids.parent = 0;
  if (ids.trace == detail::trace_id{}) ids.trace = detail::trace_id::of_family(ids.span);

  const std::uint64_t family = detail::family_of(found.activity);
  if (found.activity != guid{} && ids.trace != detail::trace_id::of_family(family))
    traces_.set(family, ids.trace);
  return ids;
}

}  // namespace evtrace::inline v1::exports
