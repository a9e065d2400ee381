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
  static constexpr int no_precision = -1;
  static constexpr int star = -2;

  conversion_kind kind = conversion_kind::end;
  const char* begin = nullptr;  ///< At the '%'.
  const char* end = nullptr;
  bool star_width = false;
  int precision = no_precision;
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

/// Passes a width or a precision, and gives it.
constexpr int scan_size(const char*& at) {
  if (*at == '*') {
    ++at;
    return conversion::star;
  }
  int size = 0;
  for (; is_digit(*at); ++at) size = size < 100'000 ? size * 10 + (*at - '0') : size;
  return size;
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
    while (*at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0' || *at == '\'') ++at;
    found.star_width = scan_size(at) == conversion::star;
    if (*at == '.') found.precision = scan_size(++at);
    while (*at == 'h' || *at == 'l' || *at == 'j' || *at == 'z' || *at == 't' || *at == 'L' ||
           *at == 'q')
      ++at;
    found.kind = lettered_conversion(*at);
  }
  found.end = *at == '\0' ? at : at + 1;
  return found;
}

/// What a format does with one argument.
struct argument_use {
  conversion_kind kind = conversion_kind::end;
  int precision = conversion::no_precision;  ///< Of a text: it is not read beyond this.
};

enum class format_fault : std::uint8_t {
  none,
  unknown_conversion,
  writes_memory,
  too_few_arguments,
  too_many_arguments
};

template <std::size_t Count>
struct format_plan {
  std::array<argument_use, Count> uses{};
  bool needs_errno = false;
  format_fault fault = format_fault::none;
};

template <std::size_t Count>
consteval format_plan<Count> plan_format(const char* format) {
  format_plan<Count> plan;
  std::size_t used = 0;
  const auto use = [&](argument_use how) {
    if (used < Count) plan.uses[used] = how;
    ++used;
  };
  for (conversion next = next_conversion(format); next.kind != conversion_kind::end;
       next = next_conversion(next.end)) {
    const bool starred = next.star_width || next.precision == conversion::star;
    if (next.kind == conversion_kind::writes_memory) return {.fault = format_fault::writes_memory};
    if (next.kind == conversion_kind::unknown || (starred && next.kind < conversion_kind::integer))
      return {.fault = format_fault::unknown_conversion};
    if (next.kind == conversion_kind::errno_of_call) plan.needs_errno = true;
    if (next.kind < conversion_kind::integer) continue;
    if (next.star_width) use({conversion_kind::integer});
    if (next.precision == conversion::star) use({conversion_kind::integer});
    use({next.kind,
         next.kind == conversion_kind::text ? next.precision : conversion::no_precision});
  }
  if (used != Count)
    plan.fault = used > Count ? format_fault::too_few_arguments : format_fault::too_many_arguments;
  return plan;
}

}  // namespace evtrace::inline v1::detail
