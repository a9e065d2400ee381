#include "decoder/filter/event_filter.hpp"

#include <algorithm>

#include "decoder/events/span_edges.hpp"

namespace evtrace::inline v1::decode {

namespace {

/// Unlike -p, this drops an event without keywords. A message of Windows' WPP has only their names.
bool has_keyword(const detail::filter_rule& rule, const decoded_event& event) {
  const auto is_flag = [&](std::string_view name) {
    return event.schema->keyword_mask(name) == UINT64_MAX;
  };
  if (event.header().descriptor.keywords == 0)
    return std::ranges::any_of(split(detail::padded_text(rule.keyword_names), ","), is_flag);
  const bool asks_for_none = rule.any_keywords == 0 && rule.keyword_names[0] == '\0';
  return !asks_for_none &&
         (event.header().descriptor.keywords & rule.wanted_keywords(*event.schema)) != 0;
}

bool is_enabled_by(const detail::filter_rule& rule, const decoded_event& event) {
  const event_schema& schema = *event.schema;
  return (rule.names(event.provider(), schema.provider_name) ||
          rule.names(schema.event_class, schema.provider_name)) &&
         rule.enables(schema, event.header().descriptor);
}

bool is_edge_of(const std::string& pattern, const decoded_event& event) {
  return edge_of(event) != scope_edge::none &&
         names_span(pattern, event.provider_label(), span_name_of(event));
}

bool is_named(const std::string& wanted, const decoded_event& event) {
  const auto id = parse_number(wanted);
  if (id) return *id == event.header().descriptor.id;
  const detail::event_label label{.is_statement = event.record->kind == etl::record_kind::message,
                                  .name = event.schema->name,
                                  .of_span = event.schema->role == model::event_role::span};
  // Or with its provider, as text and summary print it. The name may hold a slash too.
  const std::string whole = wanted.find('/') != std::string::npos
                                ? event.provider_label() + "/" + event.name_label()
                                : "";
  return label.is_named(wanted) || is_edge_of(wanted, event) ||
         (!whole.empty() &&
          detail::event_label{.name = whole, .of_span = label.of_span}.has_name(wanted));
}

}  // namespace

bool names_span(std::string_view pattern, std::string_view provider, std::string_view name) {
  return detail::event_label{.provider = provider, .name = name}.is_named(pattern);
}

selection event_filter::judge(const decoded_event& event) {
  const std::size_t number = events_seen_++;
  const bool is_left_out = is_excluded(event);
  const bool is_match =
      matches(event) && !is_left_out &&
      (!wanted_.allowed || (number < wanted_.allowed->size() && (*wanted_.allowed)[number]));
  const moment time = event.record->time;
  if (time < wanted_.from)
    return {is_match, selection::time::before, nanoseconds_between(time, wanted_.from)};
  return {is_match, time > wanted_.to ? selection::time::after : selection::time::inside};
}

bool event_filter::is_excluded(const decoded_event& event) {
  bool is_found = false;
  for (const std::string& name : wanted_.excluded_events) {
    if (!is_named(name, event)) continue;
    is_found = true;
    unused_exclusions_.erase(name);
  }
  return is_found;
}

bool event_filter::is_in_activity(const decoded_event& event) {
  const guid& own = event.header().activity;
  if (own != guid{} && wanted_.families.contains(detail::family_of(own))) return true;
  const std::optional<guid> related = event.related_activity();
  const bool is_caused = related && (wanted_.activities.contains(*related) ||
                                     wanted_.families.contains(detail::family_of(*related)));
  if (!is_caused) return wanted_.activities.contains(own);
  if (own != guid{}) wanted_.activities.insert(own);
  return true;
}

bool event_filter::matches(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const auto among = [](const std::vector<std::uint64_t>& wanted, std::uint64_t id) {
    return wanted.empty() || std::ranges::find(wanted, id) != wanted.end();
  };
  // First, because it has to see every event to learn which activities were caused.
  return ((wanted_.activities.empty() && wanted_.families.empty()) || is_in_activity(event)) &&
         wanted_.from <= wanted_.to &&  // No span overlaps an empty range.
         (wanted_.bookkeeping || !event.schema->bookkeeping) &&
         among(wanted_.processes, header.process_id) && among(wanted_.threads, header.thread_id) &&
         (!wanted_.level ||
          (header.descriptor.level <= *wanted_.level && !event.schema->describes_the_file())) &&
         (!wanted_.keywords || has_keyword(*wanted_.keywords, event)) &&
         (wanted_.events.empty() ||
          std::ranges::any_of(wanted_.events,
                              [&](const std::string& name) { return is_named(name, event); })) &&
         (wanted_.providers.empty() ||
          std::ranges::any_of(wanted_.providers,
                              [&](const auto& rule) { return is_enabled_by(rule, event); }));
}

}  // namespace evtrace::inline v1::decode
