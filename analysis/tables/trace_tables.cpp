#include "analysis/tables/trace_tables.hpp"

#include "analysis/event_sorts.hpp"
#include "analysis/spans/span_tracker.hpp"
#include "analysis/statistics/counters.hpp"

namespace evtrace::inline v1::analysis {

template <class Take>
void trace_tables::walk(row_maker& rows, bool with_spans, Take take) {
  using enum table_catalog::fixed_table;
  yields_.assign(files_.size(), {});
  decode::per_schema_cache<table_catalog::placement> placements;
  const auto take_of = [&](std::size_t table, const decoded_event& event, auto make) {
    take(table, event.record->file, decode::unix_nanoseconds(event.record->time), make);
  };
  const auto placement_of = [&](const decoded_event& event) -> const table_catalog::placement& {
    return placements.get(event, [&] { return catalog_.place(event); });
  };
  const auto take_fields = [&](const decoded_event& event) {
    if (event.schema->statement != nullptr)
      return take_of(logs, event, [&] { return rows.of_log(event); });
    const table_catalog::placement& place = placement_of(event);
    const std::size_t width = catalog_.tables[place.table].columns.size();
    take_of(place.table, event, [&] { return rows.of_fields(event, place.columns, width); });
  };

  // A span that reaches into the filters' time keeps the rows with its fields, for joins.
  std::map<std::uint64_t, decode::kept_event> early_starts;
  decoded_event restored;
  selection current;
  span_tracker tracker{
      files_, span_tracker::starts::forgotten, [&](const span& found, span_ends ends) {
        const auto early = early_starts.extract(found.serial);
        if (!found.selected) return;
        if (found.duration()) ++yields_[found.file].whole_spans;
        take(spans, found.file, tracker.clock().since_1970(found.time.start),
             [&] { return rows.of_span(found, tracker.clock(), hosts_[found.file]); });
        if (early) {
          early.mapped().restore(restored);
          take_fields(restored);
        }
        if (ends.stop != nullptr && !found.is_scope && current.matches && !current.passes())
          take_fields(*ends.stop);
      }};

  read_([&](const decoded_event& event, selection selected) {
    current = selected;
    if (hosts_[event.record->file].empty()) hosts_[event.record->file] = event.record->writer->host;
    const span* const begun = with_spans ? tracker.add(event, selected) : nullptr;
    if (begun != nullptr && !begun->is_scope && selected.matches && !selected.passes())
      early_starts.try_emplace(begun->serial, event);
    if (!is_occurrence(event)) return;
    if (!selected.passes()) {
      // A filter empties a table, and does not take it away.
      if (event.schema->statement == nullptr) placement_of(event);
      return;
    }
    file_yield& yield = yields_[event.record->file];
    ++yield.events;
    if (event.record->missing == decode::missing_schema::none && event.fits())
      ++yield.decoded_events;
    take_of(events, event, [&] { return rows.of_event(event, details_); });
    if (counter_value(event) != nullptr)
      take_of(counters, event, [&] { return rows.of_counter(event); });
    take_fields(event);
  });
  tracker.finish();
}

void trace_tables::survey() {
  if (std::exchange(is_surveyed_, true)) return;
  row_maker unused;
  walk(unused, true, [&](std::size_t table, std::size_t, std::int64_t, const auto& /*make*/) {
    ++catalog_.tables[table].rows;
  });
}

void trace_tables::fill_only(std::span<const std::size_t> event_columns) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(event_columns, [&](std::size_t column) {
      return catalog_.tables[table_catalog::events].columns[column].name == name;
    });
  };
  details_ = {has("message"), has("fields"), has("stack")};
}

void trace_tables::load(const std::function<bool(std::size_t)>& is_wanted,
                        const row_handler& take) {
  row_maker rows;
  walk(rows, is_surveyed_ || is_wanted(table_catalog::spans),
       [&](std::size_t table, std::size_t file, std::int64_t time, const auto& make) {
         if (is_wanted(table)) take({table, make(), file, time});
       });
}

}  // namespace evtrace::inline v1::analysis
