#include "cli/reading/event_filter.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>

#include "cli/provider_spec.hpp"
#include "cli/quantities.hpp"

namespace evtrace::inline v1::cli {

namespace {

decode::moment after(decode::moment start, std::uint64_t nanoseconds) {
  const std::uint64_t total = nanoseconds + start.nanoseconds;
  return {
      start.filetime + std::min(static_cast<std::int64_t>(total / 100), INT64_MAX - start.filetime),
      static_cast<std::uint32_t>(total % 100)};
}

/// A UTC time as decode prints it, or a time since the start.
decode::moment to_moment(std::string_view option, std::string text, decode::moment start) {
  if (text.find_first_of("-:") == std::string::npos)
    return after(start, to_nanoseconds(option, text.substr(text.starts_with('+') ? 1 : 0)));
  std::ranges::replace(text, ' ', 'T');
  std::tm date{};
  const char* const rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &date);
  std::string_view fraction = rest != nullptr ? rest : "?";
  if (fraction.ends_with('Z')) fraction.remove_suffix(1);
  if (!fraction.empty() && (fraction[0] != '.' || fraction.find_first_not_of("0123456789", 1) !=
                                                      std::string_view::npos)) {
    throw usage_error{
        fmt::format("{}: '{}' is neither a UTC time such as 2026-01-31T12:00:00.5Z nor a time "
                    "since the start such as 1.5s",
                    option, text)};
  }
  const decode::moment second{std::max<std::int64_t>(
      0, ::timegm(&date) * decode::filetime_per_second + detail::unix_epoch_filetime)};
  return after(second, to_nanoseconds(option, "0" + std::string{fraction}));
}

/// Unlike -p, this drops an event without keywords. A message of Windows' WPP has only their names.
bool has_keyword(const detail::filter_rule& rule, const decode::decoded_event& event) {
  const auto is_flag = [&](std::string_view name) {
    return event.schema->keyword_mask(name) == UINT64_MAX;
  };
  if (event.header().keywords == 0)
    return std::ranges::any_of(split(detail::padded_text(rule.keyword_names), ","), is_flag);
  const bool asks_for_none = rule.any_keywords == 0 && rule.keyword_names[0] == '\0';
  return !asks_for_none && (event.header().keywords & rule.wanted_keywords(*event.schema)) != 0;
}

bool is_enabled_by(const detail::filter_rule& rule, const decode::decoded_event& event) {
  const decode::event_schema& schema = *event.schema;
  const etl::event_header& header = event.header();
  return (rule.names(event.provider, schema.provider_name) ||
          rule.names(schema.event_class, schema.provider_name)) &&
         rule.enables(schema, header.id, header.level, header.keywords);
}

}  // namespace

void event_filter_arguments::declare(command_line& line) {
  line.values("-p,--provider", "SPEC", providers,
              "Only these: PROVIDER[:KEYWORDS[:LEVEL]], as for recording");
  line.values("--event", "EVENT,...", events,
              "Only events with these ids or names; a name may hold *");
  line.value("--level", "LEVEL", level,
             "Only events at least this important: critical, error, warning, info or verbose");
  line.value("--keywords", "KEYWORDS", keywords,
             "Only events with one of these keywords, by mask or name");
  line.values("--pid", "PID,...", processes, "Only these processes");
  line.values("--tid", "TID,...", threads, "Only these threads");
  line.values("--activity", "GUID", activities, "Only this activity, and those that it caused");
  line.value("--from", "TIME", from, "Only from this UTC time, or this long after the start");
  line.value("--to", "TIME", to, "Only up to it");
}

event_filter::event_filter(const event_filter_arguments& given, decode::moment start)
    : active_{given != event_filter_arguments{}},
      processes_{to_numbers("--pid", given.processes, UINT32_MAX)},
      threads_{to_numbers("--tid", given.threads, UINT32_MAX)} {
  std::ranges::transform(given.providers, std::back_inserter(providers_), parse_spec);
  for (const std::string& list : given.events) {
    for (const std::string_view event : split(list, ",")) events_.emplace_back(event);
  }
  if (!given.level.empty()) level_ = to_level("--level", given.level);
  if (!given.keywords.empty()) keywords_ = make_rule("*", given.keywords, "");
  for (const std::string& text : given.activities) {
    const std::optional<guid> id = guid::parse(text);
    if (!id) throw usage_error{"--activity: '" + text + "' is not a GUID"};
    activities_.insert(*id);
  }
  if (!given.from.empty()) from_ = to_moment("--from", given.from, start);
  if (!given.to.empty()) to_ = to_moment("--to", given.to, start);
}

bool event_filter::is_in_activity(const decode::decoded_event& event) {
  const guid& own = event.header().activity;
  const std::optional<guid> related = event.related_activity();
  if (!related || !activities_.contains(*related)) return activities_.contains(own);
  if (own != guid{}) activities_.insert(own);
  return true;
}

bool event_filter::is_named(const decode::decoded_event& event) const {
  return std::ranges::any_of(events_, [&](const std::string& wanted) {
    const auto id = parse_number(wanted);
    if (id) return *id == event.header().id;
    // Or with its provider, as text and summary print it.
    return detail::matches_pattern(wanted, event.schema->name) ||
           (wanted.find('/') != std::string::npos &&
            detail::matches_pattern(wanted, event.provider_label() + "/" + event.name_label()));
  });
}

bool event_filter::passes_all(const decode::decoded_event& event) {
  const etl::event_header& header = event.header();
  const auto among = [](const std::vector<std::uint64_t>& wanted, std::uint64_t id) {
    return wanted.empty() || std::ranges::find(wanted, id) != wanted.end();
  };
  // First, because it has to see every event to learn which activities were caused.
  return (activities_.empty() || is_in_activity(event)) && event.record->time >= from_ &&
         event.record->time <= to_ && among(processes_, header.process_id) &&
         among(threads_, header.thread_id) &&
         (!level_ || (header.level <= *level_ && !event.schema->describes_the_file())) &&
         (!keywords_ || has_keyword(*keywords_, event)) && (events_.empty() || is_named(event)) &&
         (providers_.empty() || std::ranges::any_of(providers_, [&](const auto& rule) {
            return is_enabled_by(rule, event);
          }));
}

}  // namespace evtrace::inline v1::cli
