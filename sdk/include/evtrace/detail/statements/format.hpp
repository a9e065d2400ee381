#pragma once

#include <array>
#include <cstdint>
#include <evtrace/detail/ascii.hpp>

// The grammar of a log statement's format: printf's conversions and WPP's named ones.
namespace evtrace::inline v1::detail {

enum class conversion_kind : std::uint8_t {
  // These take no argument.
  end,
  percent,
  place,          ///< %!FUNC!, %!FILE! and %!LINE!
  errno_of_call,  ///< %m
  unknown,
  writes_memory,  ///< %n
  // These take one.
  integer,
  real,
  text,
  pointer,
  guid,
  address,
  port,
  boolean,
  error_number,
  hex_dump,
  enumerator,
};

struct conversion {
  static constexpr int absent = -1;
  static constexpr int star = -2;

  /// A width or a precision.
  struct size {
    int value = absent;
    int position = 0;  ///< Of a star's argument.
  };

  conversion_kind kind = conversion_kind::end;
  const char* begin = nullptr;  ///< At the '%'.
  const char* end = nullptr;
  int position = 0;  ///< The 2 of %2$d; 0 if there is none.
  const char* flags = nullptr;
  const char* flags_end = nullptr;
  size width{};
  size precision{};
  const char* length = nullptr;  ///< The modifier, which ends at the conversion's letter.

  [[nodiscard]] constexpr bool is_named() const { return begin[1] == '!'; }
  [[nodiscard]] constexpr bool has_star() const {
    return width.value == star || precision.value == star;
  }
};

constexpr conversion_kind named_conversion(std::string_view name) {
  using enum conversion_kind;
  constexpr std::array<std::pair<std::string_view, conversion_kind>, 10> names{
      {{"GUID", guid},
       {"IPADDR", address},
       {"PORT", port},
       {"bool", boolean},
       {"ERRNO", error_number},
       {"HEXDUMP", hex_dump},
       {"ENUM", enumerator},
       {"FUNC", place},
       {"FILE", place},
       {"LINE", place}}};
  for (const auto& [spelling, kind] : names) {
    if (equal_ignoring_case(spelling, name)) return kind;
  }
  return unknown;
}

constexpr conversion_kind lettered_conversion(char letter) {
  switch (letter) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
    case 'B':
    case 'c':
    case 'C': return conversion_kind::integer;
    case 'f':
    case 'F':
    case 'e':
    case 'E':
    case 'g':
    case 'G':
    case 'a':
    case 'A': return conversion_kind::real;
    case 's':
    case 'S': return conversion_kind::text;
    case 'p': return conversion_kind::pointer;
    case 'm': return conversion_kind::errno_of_call;
    case 'n': return conversion_kind::writes_memory;
    case '%': return conversion_kind::percent;
    default: return conversion_kind::unknown;
  }
}

constexpr int scan_number(const char*& at) {
  int number = 0;
  for (; is_digit(*at); ++at) number = number < 100'000 ? number * 10 + (*at - '0') : number;
  return number;
}

/// Passes "2$", and gives its number, or 0.
constexpr int scan_position(const char*& at) {
  const char* after = at;
  const int position = scan_number(after);
  if (position == 0 || *after != '$') return 0;
  at = after + 1;
  return position;
}

constexpr conversion::size scan_size(const char*& at) {
  if (*at != '*') return {.value = scan_number(at)};
  return {.value = conversion::star, .position = scan_position(++at)};
}

constexpr void scan_length(const char*& at) {
  if (*at == 'w') {  // C23's w32 and wf32
    at += at[1] == 'f' ? 2 : 1;
    scan_number(at);
  }
  while (*at == 'h' || *at == 'l' || *at == 'j' || *at == 'z' || *at == 'Z' || *at == 't' ||
         *at == 'L' || *at == 'q')
    ++at;
}

/// The first conversion in a terminated text. Plain loops: this runs in the compiler, for each
/// statement.
constexpr conversion next_conversion(const char* at) {
  while (*at != '\0' && *at != '%') ++at;
  conversion found{.begin = at, .end = at};
  if (*at == '\0') return found;
  if (*++at == '!') {
    const char* const name = ++at;
    while (*at != '\0' && *at != '!') ++at;
    found.kind = *at == '!' ? named_conversion({name, at}) : conversion_kind::unknown;
  } else {
    found.position = scan_position(at);
    found.flags = at;
    while (*at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0' || *at == '\'' ||
           *at == 'I')
      ++at;
    found.flags_end = at;
    if (*at == '*' || is_digit(*at)) found.width = scan_size(at);
    if (*at == '.') found.precision = scan_size(++at);
    found.length = at;
    scan_length(at);
    found.kind = lettered_conversion(*at);
  }
  found.end = *at == '\0' ? at : at + 1;
  return found;
}

}  // namespace evtrace::inline v1::detail
