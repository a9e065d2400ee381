#include <algorithm>
#include <bitset>
#include <cstdio>
#include <evtrace/log.hpp>
#include <memory>

#include "sdk/portable/host.hpp"

namespace evtrace::inline v1::detail {
namespace {

bool takes(conversion_kind kind, const conversion& whole, printf_type given) {
  const std::string_view length{whole.length, whole.end};
  switch (kind) {
    case conversion_kind::integer: return given == printf_type::integer;
    case conversion_kind::real:
      return given ==
             (length.starts_with("ll") || length.find_first_of("Lq") != std::string_view::npos
                  ? printf_type::long_real
                  : printf_type::real);
    case conversion_kind::text:
      return length == "s" ? given == printf_type::text
                           : (length == "ls" || length == "S") && given == printf_type::wide_text;
    default: return given != printf_type::real && given != printf_type::long_real;
  }
}

/// Whether vsnprintf would read each argument as what it is.
bool fits(const char* format, std::span<const printf_type> types) {
  bool fitting = types.size() <= most_statement_fields;
  std::bitset<most_statement_fields> used;
  std::size_t highest = 0;
  const format_fault fault =
      for_each_field(format, [&](const field_plan& field, const conversion& whole) {
        if (field.kind == conversion_kind::errno_of_call) return;
        fitting = fitting && (sys::printf_takes_positions || whole.position == 0);
        const auto index = static_cast<std::size_t>(field.argument);
        // C23's w32 is newer than some C libraries, which would pass over its argument.
        fitting = fitting && index < types.size() && !whole.is_named() && *whole.length != 'w' &&
                  takes(field.kind, whole, types[index]);
        if (fitting) used[index] = true;
        highest = std::max(highest, index + 1);
      });
  return fault == format_fault::none && fitting && used.count() == highest;
}

}  // namespace

void write_formatted(site& where, const char* format, va_list arguments) noexcept {
  if (format == nullptr) return write_unfit_format(where, format);
  const sys::errno_keeper keeper;
  const auto print = [&](std::span<char> into) {
    va_list copy;
    va_copy(copy, arguments);
    const int size = std::vsnprintf(into.data(), into.size(), format, copy);
    va_end(copy);
    return size;
  };
  std::array<char, 1024> usual;
  const int size = print(usual);
  std::string_view text =
      size < 0 ? format
               : std::string_view{usual.data(),
                                  std::min(static_cast<std::size_t>(size), usual.size() - 1)};
  // A text that this cannot hold, or for which there is no memory, is counted as too large.
  constexpr std::size_t too_large = 64 << 10;
  using largest = std::array<char, too_large>;
  const bool is_long = size >= static_cast<int>(usual.size());
  const std::unique_ptr<largest> spare{is_long ? new (std::nothrow) largest : nullptr};
  if (is_long && !spare) {
    write_payload(where, nullptr, zeros_part{too_large});
    return;
  }
  if (spare)
    text = {spare->data(), std::min(static_cast<std::size_t>(print(*spare)), spare->size() - 1)};
  write_payload(where, nullptr, encode<string_form::counted>(text));
}

void write_unfit_format(site& where, const char* format) noexcept {
  constexpr std::string_view remark = " (this format does not fit its arguments)";
  const std::string_view text = terminated_text<char>(format, SIZE_MAX);
  write_payload(
      where, nullptr,
      with_count<std::uint16_t>(text.size() + remark.size(), join(bytes_part{event_data{text}},
                                                                  bytes_part{event_data{remark}})));
}

void write_checked(site& where, const printf_type* types, std::size_t count, const char* format,
                   ...) noexcept {
  if (format == nullptr || !fits(format, {types, count})) return write_unfit_format(where, format);
  va_list arguments;
  va_start(arguments, format);
  EVTRACE_DETAIL_ALLOW_ANY_FORMAT
  write_formatted(where, format, arguments);
  EVTRACE_DETAIL_USUAL_WARNINGS
  va_end(arguments);
}

}  // namespace evtrace::inline v1::detail
