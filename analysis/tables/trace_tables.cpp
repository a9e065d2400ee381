#include "analysis/tables/trace_tables.hpp"

#include "analysis/event_sorts.hpp"
#include "analysis/spans/span_tracker.hpp"
#include "analysis/statistics/counters.hpp"
#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::analysis {
namespace {

cell number_cell(std::int64_t number) { return number; }
cell id_cell(const guid& id) { return id != guid{} ? cell{to_string(id)} : cell{}; }

/// Each row has the columns of table_catalog.cpp, in their order.
class row_maker {
 public:
  std::span<const cell> of_event(const decoded_event& event) {
    const etl::event_header& header = event.header();
    json_.clear();
    append_json_fields(json_ << '{', event,
                       keys_.get(event, [&] { return decode::json_keys(*event.schema); }), values_);
    return row(time_of(event), event.provider_label(), event.name_label(),
               number_cell(header.descriptor.id), number_cell(header.descriptor.level),
               number_cell(header.process_id), number_cell(header.thread_id),
               id_cell(header.activity), id_cell(event.related_activity().value_or(guid{})),
               message_of(event), std::string{(json_ << '}').view()});
  }

  std::span<const cell> of_span(const span& found, const trace_clock& clock) {
    return row(
        found.kind->provider, found.kind->name,
        found.state != span_state::start_missing ? clock.since_1970(found.time.start) : cell{},
        found.duration() ? found.time.length() : cell{}, number_cell(found.thread.process),
        number_cell(found.thread.thread), id_cell(found.activity), id_cell(found.parent),
        std::string{state_name(found.state)});
  }

  std::span<const cell> of_counter(const decoded_event& event) {
    return row(time_of(event), event.provider_label(), event.name_label(),
               cell_of(*counter_value(event), event), number_cell(event.header().process_id),
               number_cell(event.header().thread_id));
  }

  std::span<const cell> of_log(const decoded_event& event) {
    const etl::event_header& header = event.header();
    const model::statement& statement = *event.schema->statement;
    return row(time_of(event), event.provider_label(), number_cell(header.descriptor.level),
               number_cell(header.process_id), number_cell(header.thread_id),
               id_cell(header.activity), statement.file, number_cell(statement.line),
               statement.function, message_of(event));
  }

  std::span<const cell> of_fields(const decoded_event& event, std::span<const std::size_t> columns,
                                  std::size_t width) {
    const etl::event_header& header = event.header();
    row(time_of(event), number_cell(header.process_id), number_cell(header.thread_id),
        id_cell(header.activity));
    cells_.resize(width);
    for (std::size_t i = 0; i < event.top_level.size(); ++i) {
      if (columns[i] < width && !event.field(i).is_hidden())
        cells_[columns[i]] = cell_of(event.field(i), event);
    }
    return cells_;
  }

 private:
  template <class... Cells>
  std::span<const cell> row(Cells&&... cells) {
    cells_.clear();
    (cells_.emplace_back(std::forward<Cells>(cells)), ...);
    return cells_;
  }

  static cell time_of(const decoded_event& event) {
    return decode::unix_nanoseconds(event.record->time);
  }

  cell message_of(const decoded_event& event) {
    return event.schema->has_message() ? cell{std::string{values_.message(event)}} : cell{};
  }

  /// Numbers come from their text, so that they are the very ones that JSON shows.
  cell cell_of(const decode::field_value& value, const decoded_event& event) {
    if (decode::is_absent(value)) return {};
    json_.clear();
    if (value.form != decode::field_value::shape::scalar) {
      append_json(json_, value, *event.schema, values_);
      return std::string{json_.view()};
    }
    const std::string_view text = values_.text(value, *event.schema);
    const auto parsed = [&](auto number) -> cell {
      std::from_chars(text.data(), text.data() + text.size(), number);
      return number;
    };
    switch (decode::kind_of(*value.field)) {
      case decode::value_kind::boolean: return number_cell(value.bits() != 0 ? 1 : 0);
      case decode::value_kind::integer:
        return text.starts_with('-') ? parsed(std::int64_t{}) : parsed(std::uint64_t{});
      case decode::value_kind::real: return std::strtod(std::string{text}.c_str(), nullptr);
      default: return std::string{text};
    }
  }

  std::vector<cell> cells_;
  decode::text_buffer json_;
  decode::value_formatter values_;
  decode::per_schema_cache<std::vector<std::string>> keys_;
};

}  // namespace

void trace_tables::survey() {
  if (std::exchange(is_surveyed_, true)) return;
  std::deque<table>& all = catalog_.tables;
  span_tracker spans{files_, span_tracker::starts::forgotten, [&](const span& found, span_ends) {
                       if (found.selected) ++all[table_catalog::spans].rows;
                     }};
  decode::per_schema_cache<std::size_t> own_tables;
  read_([&](const decoded_event& event, selection selected) {
    spans.add(event, selected);
    if (!is_occurrence(event)) return;
    // Also of those that are not selected: a filter empties a table, and does not take it away.
    const std::size_t own =
        event.schema->statement != nullptr
            ? std::size_t{table_catalog::logs}
            : own_tables.get(event, [&] { return catalog_.place(event).table; });
    if (!selected.passes()) return;
    ++all[own].rows;
    ++all[table_catalog::events].rows;
    if (counter_value(event) != nullptr) ++all[table_catalog::counters].rows;
  });
  spans.finish();
}

void trace_tables::load(const std::set<std::size_t>& wanted, const row_handler& take) {
  using enum table_catalog::fixed_table;
  row_maker rows;
  span_tracker tracker{files_, span_tracker::starts::forgotten, [&](const span& found, span_ends) {
                         if (found.selected) take(spans, rows.of_span(found, tracker.clock()));
                       }};
  decode::per_schema_cache<table_catalog::placement> placements;
  read_([&](const decoded_event& event, selection selected) {
    if (wanted.contains(spans)) tracker.add(event, selected);
    if (!selected.passes() || !is_occurrence(event)) return;
    if (wanted.contains(events)) take(events, rows.of_event(event));
    if (counter_value(event) != nullptr && wanted.contains(counters))
      take(counters, rows.of_counter(event));
    if (event.schema->statement != nullptr) {
      if (wanted.contains(logs)) take(logs, rows.of_log(event));
    } else if (is_surveyed_) {
      const auto& [own, columns] = placements.get(event, [&] { return catalog_.place(event); });
      if (wanted.contains(own))
        take(own, rows.of_fields(event, columns, catalog_.tables[own].columns.size()));
    }
  });
  tracker.finish();
}

}  // namespace evtrace::inline v1::analysis
