#include "span_matcher.hpp"

#include <evtrace/event_info.hpp>
#include <utility>

namespace evtrace::inline v1::decode {
namespace {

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
  const std::uint64_t thread =
      header.activity == guid{} ? std::uint64_t{header.process_id} << 32 | header.thread_id : 0;
  return {event.provider, header.task != 0 ? std::to_string(header.task) : span_name(event),
          header.activity, thread};
}

bool span_matcher::start(const decoded_event& event, std::string details) {
  if (open_count_ == most_open) return false;
  ++open_count_;
  const etl::event_header& header = event.header();
  open_[key_of(event)].push_back({span_name(event), event.provider_label(), event.record->time,
                                  header.process_id, header.thread_id, header.activity,
                                  std::move(details)});
  return true;
}

std::optional<open_span> span_matcher::stop(const decoded_event& event) {
  const auto found = open_.find(key_of(event));
  if (found == open_.end()) return std::nullopt;
  open_span span = std::move(found->second.back());
  found->second.pop_back();
  if (found->second.empty()) open_.erase(found);
  --open_count_;
  return span;
}

std::vector<open_span> span_matcher::take_unfinished() {
  std::vector<open_span> all;
  for (auto& [identity, spans] : std::exchange(open_, {}))
    std::ranges::move(spans, std::back_inserter(all));
  open_count_ = 0;
  return all;
}

}  // namespace evtrace::inline v1::decode
