#pragma once

#include <variant>

#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {

/// The first is for one that is absent.
using typed_value =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string_view>;

/// Of a scalar. Numbers come from their text, so that they are the very ones that JSON shows. Text
/// lasts until the formatter's next call, and may not be UTF-8.
inline typed_value typed_value_of(const field_value& value, const event_schema& schema,
                                  value_formatter& formatter) {
  if (is_absent(value)) return {};
  if (is_plain_decimal(value)) {
    return model::is_signed(*value.field) ? typed_value{static_cast<std::int64_t>(value.bits())}
                                          : value.bits();
  }
  const std::string_view text = formatter.text(value, schema);
  const auto parsed = [&](auto number) -> typed_value {
    std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
    return number;
  };
  switch (kind_of(*value.field)) {
    case value_kind::boolean: return value.bits() != 0;
    case value_kind::integer:
      return text.starts_with('-') ? parsed(std::int64_t{}) : parsed(std::uint64_t{});
    case value_kind::real: return std::strtod(std::string{text}.c_str(), nullptr);
    default: return text;
  }
}

}  // namespace evtrace::inline v1::decode
