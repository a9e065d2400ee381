#include "analysis/tables/row_maker.hpp"

#include <cmath>

#include "analysis/statistics/counters.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"
#include "decoder/text/json_writer.hpp"
#include "decoder/text/typed_value.hpp"

namespace evtrace::inline v1::analysis {

wanted_cells wanted_cells::of(const trace_tables& all, std::size_t table,
                              std::span<const std::size_t> columns) {
  constexpr std::size_t first_field = 5;
  const std::vector<column>& known = all.tables()[table].columns;
  wanted_cells wanted{false, false, false, false};
  for (const std::size_t index : columns) {
    const std::string& name = known[index].name;
    const bool is_field =
        table >= table_catalog::fixed_count && index >= first_field && index + 1 != known.size();
    wanted.activities |= name.ends_with("activity") || name == "parent";
    wanted.message |= name == "message";
    wanted.fields |= is_field || name == "fields" || name == "value";
    wanted.stack |= name == "stack";
  }
  return wanted;
}

row_maker::text_or_null row_maker::id_text::of(const guid& id) {
  if (id == guid{}) return {};
  if (std::exchange(id_, id) != id) {
    text_.clear();
    text_ << id;
  }
  return {text_.view()};
}

row_maker::text_or_null row_maker::activity_of(const indexed_event& found, wanted_cells wanted) {
  return wanted.activities ? activity_.of(index_.context_of(found.serial).activity)
                           : text_or_null{};
}

cell row_maker::message_of(const indexed_event& found, wanted_cells wanted) {
  return wanted.message && found.type->schema->has_message()
             ? values_.message(loader_.decode(found.serial))
             : cell{};
}

table_row row_maker::make(row_id id, wanted_cells wanted) {
  if (id.table == table_catalog::spans) return of_span(id.number, wanted);
  const indexed_event found = index_.event_at(id.number);
  const std::int64_t time = index_.tracker().clock().since_1970(found.time);
  return {id.table,
          id.table == table_catalog::events     ? of_event(found, time, wanted)
          : id.table == table_catalog::counters ? of_counter(found, time, wanted)
          : id.table == table_catalog::logs     ? of_log(found, time, wanted)
                                                : of_fields(found, time, wanted),
          found.writer->file, time,
          wanted.fields && found.type->missing == decode::missing_schema::none &&
              loader_.decode(id.number).fits()};
}

row_maker::cells row_maker::of_event(const indexed_event& found, std::int64_t time,
                                     wanted_cells wanted) {
  const event_type& type = *found.type;
  const decode::event_writer& writer = *found.writer;
  json_.clear();
  json_ << '{';
  if (wanted.fields) {
    append_json_fields(json_, loader_.decode(found.serial),
                       keys_.get(found, [&] { return decode::json_keys(*type.schema); }), values_);
  }
  stack_.clear();
  if (wanted.stack && !loader_.decode(found.serial).stack().empty()) {
    decode::append_json_list(
        stack_, loader_.decode(found.serial).stack(),
        [&](const decode::stack_frame& call) { stack_ << decode::json_string{call.name()}; });
  }
  const indexing::event_context context =
      wanted.activities ? index_.context_of(found.serial) : indexing::event_context{};
  return row(time, type.provider_label, type.name_label, type.descriptor.id, type.descriptor.level,
             id_or_null{writer.process}, id_or_null{writer.thread}, activity_.of(context.activity),
             related_.of(context.related), message_of(found, wanted), (json_ << '}').view(),
             text_or_null{writer.host}, text_or_null{writer.process_name},
             text_or_null{stack_.view()}, index_.buffer_of(found.serial).processor,
             writer.source->path());
}

table_row row_maker::of_span(std::uint32_t number, wanted_cells wanted) {
  const span found = index_.span_at(number);
  const std::int64_t start = index_.tracker().clock().since_1970(found.time.start);
  return {table_catalog::spans,
          row(found.kind->provider, found.kind->name,
              found.state != span_state::start_missing ? start : cell{},
              found.duration() ? found.time.length() : cell{}, id_or_null{found.thread.process},
              id_or_null{found.thread.thread},
              activity_.of(wanted.activities ? found.activity : guid{}),
              related_.of(wanted.activities ? found.parent : guid{}), state_name(found.state),
              text_or_null{tables_.hosts()[found.file]}, found.age() ? found.time.length() : cell{},
              index_.tracker().files()[found.file].path()),
          found.file, start, found.duration().has_value()};
}

row_maker::cells row_maker::of_counter(const indexed_event& found, std::int64_t time,
                                       wanted_cells wanted) {
  const decode::field_value* const sample =
      wanted.fields ? counter_value(loader_.decode(found.serial)) : nullptr;
  double value = sample != nullptr ? decode::number_of(*sample) : std::nan("");
  if (std::isfinite(value) && sample->field->in == model::in_type::float32)
    value = std::get<double>(decode::typed_value_of(*sample, *found.type->schema, values_));
  const decode::event_writer& writer = *found.writer;
  return row(time, found.type->provider_label, found.type->name_label,
             std::isnan(value) ? cell{} : value, id_or_null{writer.process},
             id_or_null{writer.thread}, text_or_null{writer.host}, writer.source->path());
}

row_maker::cells row_maker::of_log(const indexed_event& found, std::int64_t time,
                                   wanted_cells wanted) {
  const model::statement& statement = *found.type->schema->statement;
  const decode::event_writer& writer = *found.writer;
  return row(time, found.type->provider_label, found.type->descriptor.level,
             id_or_null{writer.process}, id_or_null{writer.thread}, activity_of(found, wanted),
             statement.file, statement.line, statement.function, message_of(found, wanted),
             text_or_null{writer.host}, writer.source->path());
}

row_maker::cells row_maker::of_fields(const indexed_event& found, std::int64_t time,
                                      wanted_cells wanted) {
  const auto& [table, columns] = tables_.placement_of(*found.type);
  const std::size_t width = tables_.tables()[table].columns.size();
  const decode::event_writer& writer = *found.writer;
  if (cells_.size() < width) cells_.resize(width);
  const std::size_t first_field = row(time, id_or_null{writer.process}, id_or_null{writer.thread},
                                      activity_of(found, wanted), text_or_null{writer.host})
                                      .size();
  for (std::size_t i = first_field; i < width; ++i) cells_[i] = std::monostate{};
  put(cells_[width - 1], writer.source->path());
  if (!wanted.fields) return {cells_.data(), width};
  if (texts_.size() < width) texts_.resize(width);
  const decoded_event& decoded = loader_.decode(found.serial);
  for (std::size_t i = 0; i < decoded.top_level.size(); ++i) {
    if (columns[i] < width && !decoded.field(i).is_hidden())
      put_field(cells_[columns[i]], decoded.field(i), *decoded.schema, texts_[columns[i]]);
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
