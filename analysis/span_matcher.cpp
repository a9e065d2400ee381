#include "analysis/span_matcher.hpp"

#include <evtrace/event_info.hpp>
#include <utility>

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t most_open_bytes = 64 << 20;

std::size_t weight(const open_span& span) {
  constexpr std::size_t bookkeeping = 400;
  return bookkeeping + 2 * span.name.size() + span.provider.size() + span.details.size();
}

/// None for a scope: it stays on its thread, but may end in another activity than it began in.
guid pairing_activity(const decoded_event& event) {
  return event.schema->wpp != nullptr ? guid{} : event.header().activity;
}

std::string span_name(const decoded_event& event) {
  const event_schema& schema = *event.schema;
  if (schema.wpp != nullptr) return schema.wpp->function;
  if (!schema.shown.task.empty()) return schema.shown.task;
  std::string name = event.name_label();
  for (const std::string_view suffix : {"Start", "Stop", "/"}) {
    if (name.ends_with(suffix) && name != suffix) name.erase(name.size() - suffix.size());
  }
  return name;
}

}  // namespace

scope_edge edge_of(const decoded_event& event) {
  if (event.schema->wpp != nullptr) return event.schema->wpp->scope;
  if (event.record->kind != etl::record_kind::event) return scope_edge::none;
  if (event.header().opcode == opcode::start) return scope_edge::enter;
  return event.header().opcode == opcode::stop ? scope_edge::leave : scope_edge::none;
}

span_matcher::key span_matcher::key_of(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const guid activity = pairing_activity(event);
  const std::uint64_t thread =
      activity == guid{} ? std::uint64_t{header.process_id} << 32 | header.thread_id : 0;
  return {event.provider, header.task != 0 ? std::to_string(header.task) : span_name(event),
          activity, thread};
}

std::vector<open_span> span_matcher::start(const decoded_event& event, std::string details) {
  const etl::event_header& header = event.header();
  open_span span{span_name(event), event.provider_label(),  event.record->time, header.process_id,
                 header.thread_id, pairing_activity(event), std::move(details)};
  bytes_ += weight(span);
  const std::uint64_t serial = ++last_serial_;
  by_age_.emplace_hint(by_age_.end(), serial,
                       open_.try_emplace({key_of(event), serial}, std::move(span)).first);
  return take_oldest_beyond(most_open_bytes);
}

std::optional<open_span> span_matcher::stop(const decoded_event& event) {
  const std::pair latest{key_of(event), UINT64_MAX};
  auto found = open_.lower_bound(latest);
  if (found == open_.begin() || (--found)->first.first != latest.first) return std::nullopt;
  return take(found);
}

open_span span_matcher::take(span_map::iterator entry) {
  bytes_ -= weight(entry->second);
  by_age_.erase(entry->first.second);
  return std::move(open_.extract(entry).mapped());
}

std::vector<open_span> span_matcher::take_oldest_beyond(std::size_t most_bytes) {
  std::vector<open_span> taken;
  while (bytes_ > most_bytes) taken.push_back(take(by_age_.begin()->second));
  return taken;
}

}  // namespace evtrace::inline v1::decode
