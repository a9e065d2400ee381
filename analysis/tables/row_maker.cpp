#include "analysis/tables/row_maker.hpp"

#include <cmath>

#include "analysis/statistics/counters.hpp"
#include "decoder/text/json_fields.hpp"
#include "decoder/text/typed_value.hpp"

namespace evtrace::inline v1::analysis {
namespace {

using decode::decoded_event;

cell number_cell(std::int64_t number) { return number; }
cell host_cell(std::string_view host) { return host.empty() ? cell{} : host; }
cell host_of(const decoded_event& event) { return host_cell(event.record->writer->host); }
cell time_of(const decoded_event& event) { return decode::unix_nanoseconds(event.record->time); }

}  // namespace

cell row_maker::id_text::of(const guid& id) {
  if (id == guid{}) return {};
  if (std::exchange(id_, id) != id) chars_ = id.to_chars();
  return std::string_view{chars_.data(), chars_.size()};
}

const row_maker::labels& row_maker::labels_of(const decoded_event& event) {
  return labels_.get(event, [&] {
    return labels{event.provider_label(), event.name_label(), decode::json_keys(*event.schema)};
  });
}

cell row_maker::message_of(const decoded_event& event) {
  return event.schema->has_message() ? values_.message(event) : cell{};
}

row_maker::cells row_maker::of_event(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const labels& known = labels_of(event);
  json_.clear();
  append_json_fields(json_ << '{', event, known.keys, values_);
  return row(time_of(event), known.provider, known.name, number_cell(header.descriptor.id),
             number_cell(header.descriptor.level), number_cell(header.process_id),
             number_cell(header.thread_id), activity_.of(header.activity),
             related_.of(event.related_activity().value_or(guid{})), message_of(event),
             (json_ << '}').view(), host_of(event));
}

row_maker::cells row_maker::of_span(const span& found, const trace_clock& clock,
                                    std::string_view host) {
  return row(found.kind->provider, found.kind->name,
             found.state != span_state::start_missing ? clock.since_1970(found.time.start) : cell{},
             found.duration() ? found.time.length() : cell{}, number_cell(found.thread.process),
             number_cell(found.thread.thread), activity_.of(found.activity),
             related_.of(found.parent), state_name(found.state), host_cell(host));
}

row_maker::cells row_maker::of_counter(const decoded_event& event) {
  const labels& known = labels_of(event);
  const decode::field_value& sample = *counter_value(event);
  double value = decode::number_of(sample);
  if (std::isfinite(value) && sample.field->in == model::in_type::float32)
    value = std::get<double>(decode::typed_value_of(sample, *event.schema, values_));
  return row(time_of(event), known.provider, known.name, std::isnan(value) ? cell{} : value,
             number_cell(event.header().process_id), number_cell(event.header().thread_id),
             host_of(event));
}

row_maker::cells row_maker::of_log(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const model::statement& statement = *event.schema->statement;
  return row(time_of(event), labels_of(event).provider, number_cell(header.descriptor.level),
             number_cell(header.process_id), number_cell(header.thread_id),
             activity_.of(header.activity), statement.file, number_cell(statement.line),
             statement.function, message_of(event), host_of(event));
}

row_maker::cells row_maker::of_fields(const decoded_event& event,
                                      std::span<const std::size_t> columns, std::size_t width) {
  const etl::event_header& header = event.header();
  row(time_of(event), number_cell(header.process_id), number_cell(header.thread_id),
      activity_.of(header.activity), host_of(event));
  cells_.resize(width);
  if (texts_.size() < width) texts_.resize(width);
  for (std::size_t i = 0; i < event.top_level.size(); ++i) {
    if (columns[i] < width && !event.field(i).is_hidden())
      cells_[columns[i]] = cell_of(event.field(i), *event.schema, texts_[columns[i]]);
  }
  return cells_;
}

cell row_maker::cell_of(const decode::field_value& value, const decode::event_schema& schema,
                        std::string& room) {
  if (value.form != decode::field_value::shape::scalar && !decode::is_absent(value)) {
    json_.clear();
    append_json(json_, value, schema, values_);
    return room = json_.view();
  }
  return std::visit(
      [&]<class Value>(const Value& typed) -> cell {
        if constexpr (std::is_same_v<Value, std::string_view>) {
          return room = typed;
        } else if constexpr (std::is_same_v<Value, bool>) {
          return number_cell(typed);
        } else {
          return typed;
        }
      },
      decode::typed_value_of(value, schema, values_));
}

}  // namespace evtrace::inline v1::analysis
