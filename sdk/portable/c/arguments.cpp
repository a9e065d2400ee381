#include "sdk/portable/c/arguments.hpp"

#include <algorithm>
#include <cerrno>
#include <evtrace/detail/statements/plan.hpp>
#include <utility>

namespace evtrace::inline v1::detail {
namespace {

/// Of a field that is not a star's.
std::pair<log_item, passed_as> form_of(conversion_kind kind, const conversion& whole) {
  if (kind == conversion_kind::errno_of_call) return {log_item::error_number, {}};
  const std::string_view length{whole.length, whole.end - 1};
  const char letter = whole.end[-1];
  if (kind == conversion_kind::pointer) return {log_item::pointer, passed_as::pointer};
  if (kind == conversion_kind::text)
    return {letter == 'S' || length == "l" ? wide_text_item : log_item::text, passed_as::pointer};
  if (kind == conversion_kind::real) {
    return length == "L" || length == "ll" || length == "q"
               ? std::pair{stored_long_real::item, passed_as::long_real}
               : std::pair{log_item::real, passed_as::real};
  }
  const bool is_character = letter == 'c' || letter == 'C';
  const bool is_signed = letter == 'd' || letter == 'i' || is_character;
  // C23's fast types of 16 bits and more are longs in glibc.
  if (is_character || length.empty() || length[0] == 'h' || length == "w8" || length == "wf8" ||
      length == "w16" || length == "w32" || (length == "l" && sizeof(long) == 4))
    return {is_signed ? log_item::int32 : log_item::uint32, passed_as::integer};
  return {is_signed ? log_item::int64 : log_item::uint64, passed_as::wide_integer};
}

}  // namespace

c_plan::c_plan(const char* format, bool of_statement) noexcept {
  const char* conversion_at = nullptr;
  int stars_left = 0;
  std::uint64_t used = 0;
  const auto add = [&](const field_plan& field, const conversion& whole) {
    if (std::exchange(conversion_at, whole.begin) != whole.begin) {
      stars_left = static_cast<int>(whole.width.value == conversion::star) +
                   static_cast<int>(whole.precision.value == conversion::star);
    }
    const auto argument = static_cast<std::size_t>(field.argument);
    const bool takes_argument = field.kind != conversion_kind::errno_of_call;
    is_usable = is_usable && field_count < most_c_fields && argument < most_c_fields &&
                !(takes_argument && whole.is_named());
    if (!is_usable) return;
    const auto [item, passed] = stars_left-- > 0 ? std::pair{log_item::int32, passed_as::integer}
                                                 : form_of(field.kind, whole);
    is_plain = is_plain && takes_argument && argument == field_count &&
               field.precision == conversion::absent && item != wide_text_item &&
               passed != passed_as::long_real;
    fields[field_count++] = {
        item, takes_argument ? static_cast<std::uint8_t>(argument) : c_field::none,
        field.precision == conversion::star ? static_cast<std::uint8_t>(field.precision_argument)
                                            : c_field::none,
        static_cast<std::uint16_t>(whole.begin != nullptr && stars_left < 0 ? whole.begin - format
                                                                            : 0),
        field.precision >= 0 ? static_cast<std::uint32_t>(field.precision) : UINT32_MAX};
    if (stars_left >= 0 && !of_statement) {
      --field_count;
      is_plain = false;
    }
    if (!takes_argument) return;
    // A position that is used twice must be read in one way.
    is_usable = (used >> argument & 1) == 0 || arguments[argument] == passed;
    used |= std::uint64_t{1} << argument;
    arguments[argument] = passed;
  };
  is_usable =
      for_each_field(format, add) == format_fault::none && is_usable && (used & (used + 1)) == 0;
  argument_count = is_usable ? static_cast<std::uint8_t>(std::popcount(used)) : 0;
  if (!is_usable) field_count = 0;
  is_plain = is_plain && is_usable;
}

c_payload::c_payload(const c_plan& plan, va_list arguments) noexcept : plan_{plan} {
  for (std::size_t i = 0; i < plan.argument_count; ++i) {
    value& next = values_[i];
    const passed_as passed = plan.arguments[i];
    if (passed == passed_as::integer) {
      next.integer = static_cast<std::uint64_t>(va_arg(arguments, int));
    } else if (passed == passed_as::pointer) {
      next.pointer = va_arg(arguments, const void*);
    } else if (passed == passed_as::wide_integer) {
      next.integer = va_arg(arguments, std::uint64_t);
    } else if (passed == passed_as::real) {
      next.real = va_arg(arguments, double);
    } else {
      next.long_real = va_arg(arguments, long double);
    }
  }
  text* next_text = texts_.data();
  for (const c_field& field : plan.used_fields()) {
    if (!is_text(field.item)) {
      size_ += stored_size(field.item);
      if (field.argument == c_field::none) errno_of_call_ = errno;
      continue;
    }
    std::size_t most = field.precision == UINT32_MAX ? SIZE_MAX : field.precision;
    if (field.precision_argument != c_field::none) {
      const auto given = static_cast<int>(values_[field.precision_argument].integer);
      most = given < 0 ? SIZE_MAX : static_cast<std::size_t>(given);
    }
    const void* const start = values_[field.argument].pointer;
    const byte_span bytes = field.item == log_item::text
                                ? span_of(terminated_text<char>(start, most))
                                : span_of(terminated_text<wchar_t>(start, most));
    *next_text++ = {bytes.data(), bytes.size()};
    size_ += 2 + bytes.size();
  }
}

std::byte* c_payload::write(std::byte* out) const noexcept {
  const text* next_text = texts_.data();
  for (const c_field& field : plan_.used_fields()) {
    if (is_text(field.item)) {
      const byte_span bytes{next_text->data, next_text->size};
      ++next_text;
      out = encode<string_form::counted>(bytes).write(out);
      continue;
    }
    const void* const from = number_of(field);
    const std::size_t size = stored_size(field.item);
    // Sizes that the compiler knows, so that none is a call.
    size == 4   ? std::memcpy(out, from, 4)
    : size == 8 ? std::memcpy(out, from, 8)
                : std::memcpy(out, from, sizeof(stored_long_real::field));
    out += size;
  }
  return out;
}

}  // namespace evtrace::inline v1::detail
