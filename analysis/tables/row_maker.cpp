#include "analysis/tables/row_maker.hpp"

#include <cmath>

#include "analysis/statistics/counters.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"
#include "decoder/text/json_list.hpp"
#include "decoder/text/typed_value.hpp"

namespace evtrace::inline v1::analysis {
namespace {

using decode::decoded_event;

std::int64_t time_of(const decoded_event& event) {
  return decode::unix_nanoseconds(event.record->time);
}

}  // namespace

row_maker::text_or_null row_maker::id_text::of(const guid& id) {
  if (id == guid{}) return {};
  if (std::exchange(id_, id) != id) chars_ = id.to_chars();
  return {{chars_.data(), chars_.size()}};
}

const row_maker::labels& row_maker::labels_of(const decoded_event& event) {
  return labels_.get(event, [&] {
    return labels{event.provider_label(), event.name_label(), decode::json_keys(*event.schema)};
  });
}

cell row_maker::message_of(const decoded_event& event) {
  return event.schema->has_message() ? values_.message(event) : cell{};
}

row_maker::cells row_maker::of_event(const decoded_event& event, event_details wanted) {
  const etl::event_header& header = event.header();
  const labels& known = labels_of(event);
  json_.clear();
  json_ << '{';
  if (wanted.fields) append_json_fields(json_, event, known.keys, values_);
  stack_.clear();
  if (wanted.stack && !event.stack.empty()) {
    decode::append_json_list(stack_, event.stack, [&](const decode::stack_frame& call) {
      stack_ << decode::json_string{call.name()};
    });
  }
  return row(time_of(event), known.provider, known.name, header.descriptor.id,
             header.descriptor.level, id_or_null{header.process_id}, id_or_null{header.thread_id},
             activity_.of(header.activity), related_.of(event.related_activity().value_or(guid{})),
             wanted.message ? message_of(event) : cell{}, (json_ << '}').view(),
             text_or_null{event.record->writer->host}, text_or_null{event.process_name()},
             text_or_null{stack_.view()});
}

row_maker::cells row_maker::of_span(const span& found, const trace_clock& clock,
                                    std::string_view host) {
  return row(found.kind->provider, found.kind->name,
             found.state != span_state::start_missing ? clock.since_1970(found.time.start) : cell{},
             found.duration() ? found.time.length() : cell{}, id_or_null{found.thread.process},
             id_or_null{found.thread.thread}, activity_.of(found.activity),
             related_.of(found.parent), state_name(found.state), text_or_null{host});
}

row_maker::cells row_maker::of_counter(const decoded_event& event) {
  const labels& known = labels_of(event);
  const decode::field_value& sample = *counter_value(event);
  double value = decode::number_of(sample);
  if (std::isfinite(value) && sample.field->in == model::in_type::float32)
    value = std::get<double>(decode::typed_value_of(sample, *event.schema, values_));
  return row(time_of(event), known.provider, known.name, std::isnan(value) ? cell{} : value,
             id_or_null{event.header().process_id}, id_or_null{event.header().thread_id},
             text_or_null{event.record->writer->host});
}

row_maker::cells row_maker::of_log(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const model::statement& statement = *event.schema->statement;
  return row(time_of(event), labels_of(event).provider, header.descriptor.level,
             id_or_null{header.process_id}, id_or_null{header.thread_id},
             activity_.of(header.activity), statement.file, statement.line, statement.function,
             message_of(event), text_or_null{event.record->writer->host});
}

row_maker::cells row_maker::of_fields(const decoded_event& event,
                                      std::span<const std::size_t> columns, std::size_t width) {
  const etl::event_header& header = event.header();
  if (cells_.size() < width) cells_.resize(width);
  const std::size_t first_field =
      row(time_of(event), id_or_null{header.process_id}, id_or_null{header.thread_id},
          activity_.of(header.activity), text_or_null{event.record->writer->host})
          .size();
  for (std::size_t i = first_field; i < width; ++i) cells_[i] = std::monostate{};
  if (texts_.size() < width) texts_.resize(width);
  for (std::size_t i = 0; i < event.top_level.size(); ++i) {
    if (columns[i] < width && !event.field(i).is_hidden())
      put_field(cells_[columns[i]], event.field(i), *event.schema, texts_[columns[i]]);
  }
  return {cells_.data(), width};
}

void row_maker::put_field(cell& into, const decode::field_value& value,
                          const decode::event_schema& schema, std::string& room) {
  if (value.form != decode::field_value::shape::scalar && !decode::is_absent(value)) {
    json_.clear();
    append_json(json_, value, schema, values_);
    return put(into, room = json_.view());
  }
  std::visit(
      [&]<class Value>(const Value& typed) {
        if constexpr (std::is_same_v<Value, std::string_view>) {
          put(into, room = typed);
        } else if constexpr (std::is_same_v<Value, bool>) {
          into = std::int64_t{typed};
        } else {
          into = typed;
        }
      },
      decode::typed_value_of(value, schema, values_));
}

}  // namespace evtrace::inline v1::analysis
