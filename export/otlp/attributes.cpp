#include "export/otlp/attributes.hpp"

#include "decoder/text/json_fields.hpp"
#include "export/otlp/fields.hpp"

namespace evtrace::inline v1::exports {

void add_any_value(pbf_writer& message, unsigned field, const decode::typed_value& value) {
  pbf_writer any{message, field};
  if (const auto* const text = std::get_if<std::string_view>(&value)) {
    add_text(any, otlp::any_value::string, *text);
  } else if (const auto* const flag = std::get_if<bool>(&value)) {
    any.add_bool(otlp::any_value::boolean, *flag);
  } else if (const auto* const real = std::get_if<double>(&value)) {
    any.add_double(otlp::any_value::real, *real);
  } else if (const auto* const number = std::get_if<std::int64_t>(&value)) {
    any.add_int64(otlp::any_value::integer, *number);
  } else if (const auto* const large = std::get_if<std::uint64_t>(&value)) {
    *large <= INT64_MAX ? any.add_uint64(otlp::any_value::integer, *large)
                        : any.add_string(otlp::any_value::string, std::to_string(*large));
  } else {
    // protozero would drop an empty message, and an array would lose an element.
    any.rollback();
    message.add_message(field, "", 0);
  }
}

void add_attribute(pbf_writer& message, unsigned field, std::string_view key,
                   const decode::typed_value& value) {
  pbf_writer pair{message, field};
  add_text(pair, otlp::key_value::key, key);
  add_any_value(pair, otlp::key_value::value, value);
}

void field_attributes::add_value(pbf_writer& message, unsigned field,
                                 const decode::field_value& value,
                                 const decode::event_schema& schema) {
  using shape = decode::field_value::shape;
  if (value.form == shape::scalar || decode::is_absent(value))
    return add_any_value(message, field, decode::typed_value_of(value, schema, values_));
  std::string contents;
  pbf_writer list{contents};
  value.for_each_shown_child([&](const decode::field_value& child) {
    if (value.form == shape::array) return add_value(list, otlp::list_values, child, schema);
    pbf_writer pair{list, otlp::list_values};
    add_text(pair, otlp::key_value::key, child.field->label());
    add_value(pair, otlp::key_value::value, child, schema);
  });
  pbf_writer{message, field}.add_message(
      value.form == shape::array ? otlp::any_value::array : otlp::any_value::pairs, contents);
}

const std::vector<std::string>& field_attributes::keys_of(const decode::decoded_event& event) {
  return keys_.get(event, [&] { return decode::field_keys(*event.schema); });
}

void field_attributes::add(pbf_writer& message, unsigned field, const decode::decoded_event& event,
                           std::size_t count, std::span<const std::string> others) {
  const std::vector<std::string>& keys = keys_of(event);
  for (std::size_t i = 0; i < std::min(count, keys.size()); ++i) {
    const decode::field_value& value = event.field(i);
    if (value.is_hidden() || decode::is_absent(value)) continue;
    pbf_writer pair{message, field};
    const bool is_taken = std::ranges::find(others, keys[i]) != others.end();
    add_text(pair, otlp::key_value::key, is_taken ? "result." + keys[i] : keys[i]);
    add_value(pair, otlp::key_value::value, value, *event.schema);
  }
}

}  // namespace evtrace::inline v1::exports
