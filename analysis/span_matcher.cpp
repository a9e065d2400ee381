#include "analysis/span_matcher.hpp"

#include <evtrace/event_info.hpp>
#include <utility>

#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t most_open_bytes = 64 << 20;

std::size_t weight(const open_span& span) {
  constexpr std::size_t bookkeeping = 400;
  return bookkeeping + 2 * span.name.size() + span.provider.size() +
         (span.start ? span.start->weight() : 0);
}

/// None for a scope: it stays on its thread, but may end in another activity than it began in.
guid pairing_activity(const decoded_event& event) {
  return event.schema->statement != nullptr ? guid{} : event.header().activity;
}

std::string span_name(const decoded_event& event) {
  const decode::event_schema& schema = *event.schema;
  if (schema.statement != nullptr) return schema.statement->function;
  return model::span_name(schema.shown.task, schema.shown.task.empty() ? event.name_label() : "");
}

}  // namespace

scope_edge edge_of(const decoded_event& event) {
  if (event.schema->statement != nullptr) return event.schema->statement->scope;
  if (event.record->kind != etl::record_kind::event) return scope_edge::none;
  if (event.header().descriptor.opcode == opcode::start) return scope_edge::enter;
  return event.header().descriptor.opcode == opcode::stop ? scope_edge::leave : scope_edge::none;
}

span_matcher::key span_matcher::key_of(const decoded_event& event) {
  const std::uint16_t task = event.header().descriptor.task;
  const guid activity = pairing_activity(event);
  return {
      event.provider(), task, activity,
      activity == guid{} ? decode::thread_of(*event.record).in_any_file() : decode::thread_key{},
      task != 0 ? "" : span_name(event)};
}

std::vector<open_span> span_matcher::start(const decoded_event& event) {
  open_span span{span_name(event),
                 event.provider_label(),
                 event.record->time,
                 decode::thread_of(*event.record),
                 pairing_activity(event),
                 starts_ == starts::kept ? std::make_shared<decode::kept_event>(event) : nullptr};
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

}  // namespace evtrace::inline v1::analysis
