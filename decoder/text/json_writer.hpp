#pragma once

#include <optional>

#include "decoder/text/escaping.hpp"

namespace evtrace::inline v1::decode {

// All JSON is written with these, straight into a text_buffer. Braces are plain characters.

/// Whether the next element or member is the first of its array or object.
[[gnu::always_inline]] inline bool is_first_in_json(const text_buffer& out) {
  // Setting this bit makes a bracket a brace, and nothing else.
  return out.size() != 0 && (out.view().back() | 0x20) == '{';
}

[[gnu::always_inline]] inline text_buffer& next_in_json(text_buffer& out) {
  return is_first_in_json(out) ? out : out << ',';
}

/// It begins a member whose name is a literal that needs no escaping.
template <std::size_t Size>
struct json_key {
  const char (&name)[Size];  // NOLINT(*-c-arrays)

  [[gnu::always_inline]] friend text_buffer& operator<<(text_buffer& out, json_key key) {
    char* const to = next_in_json(out).extend(Size + 2);
    to[0] = to[Size] = '"';
    std::memcpy(to + 1, key.name, Size - 1);
    to[Size + 1] = ':';
    return out;
  }
};

template <std::size_t Size>
json_key(const char (&)[Size]) -> json_key<Size>;  // NOLINT(*-c-arrays)

/// It begins a member of any name.
inline text_buffer& append_json_key(text_buffer& out, std::string_view name) {
  return next_in_json(out) << json_string{name} << ':';
}

/// Of a process or thread. It is null if it is unknown.
struct json_id {
  std::uint32_t id;
};

template <class Value>
[[gnu::always_inline]] inline text_buffer& append_json_value(text_buffer& out, const Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return out << (value ? "true" : "false");
  } else if constexpr (std::is_integral_v<Value>) {
    return out << value;
  } else if constexpr (std::is_floating_point_v<Value>) {
    return out << fmt::format("{}", value);
  } else if constexpr (std::is_same_v<Value, json_id>) {
    return value.id != UINT32_MAX ? out << value.id : out << "null";
  } else if constexpr (std::is_same_v<Value, guid> || std::is_same_v<Value, detail::trace_id>) {
    return out << '"' << value << '"';
  } else if constexpr (requires { value.has_value(); }) {
    return value ? append_json_value(out, *value) : out << "null";
  } else {
    return out << json_string{value};
  }
}

/// Its value is a boolean, a finite number, an id, a text, or an optional one of those.
template <std::size_t Size, class Value>
struct json_member {
  // NOLINTNEXTLINE(*-c-arrays)
  json_member(const char (&name)[Size], const Value& its_value) : key{name}, value{its_value} {}

  json_key<Size> key;
  const Value& value;

  [[gnu::always_inline]] friend text_buffer& operator<<(text_buffer& out,
                                                        const json_member& member) {
    return append_json_value(out << member.key, member.value);
  }
};

/// For a member that is null unless it `is_known`.
template <class Value>
std::optional<Value> only_if(bool is_known, const Value& value) {
  return is_known ? std::optional{value} : std::nullopt;
}

/// `append` writes one element.
template <class Range, class Append>
text_buffer& append_json_list(text_buffer& out, const Range& items, Append append) {
  out << '[';
  for (const auto& item : items) {
    next_in_json(out);
    append(item);
  }
  return out << ']';
}

template <class Range>
text_buffer& append_json_list(text_buffer& out, const Range& values) {
  return append_json_list(out, values,
                          [&out](const auto& value) { append_json_value(out, value); });
}

}  // namespace evtrace::inline v1::decode
