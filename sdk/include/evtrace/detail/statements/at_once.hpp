#pragma once

#include <cstdarg>
#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/detail/statements/arguments.hpp>

// A format that is known only at run time is applied at once, and the text is the one argument.
namespace evtrace::inline v1::detail {

enum class printf_type : std::uint8_t { integer, real, long_real, pointer, text, wide_text };

EVTRACE_DETAIL_HIDDEN EVTRACE_DETAIL_PRINTF(2, 0) void write_formatted(site& where,
                                                                       const char* format,
                                                                       va_list arguments) noexcept;

/// Writes it as it stands, with a remark.
EVTRACE_DETAIL_HIDDEN void write_unfit_format(site& where, const char* format) noexcept;

/// Either of those, as the format fits the types or not.
EVTRACE_DETAIL_HIDDEN void write_checked(site& where, const printf_type* types, std::size_t count,
                                         const char* format, ...) noexcept;

template <class T>
concept printf_takes = any_integer<T> || std::floating_point<T> || any_pointer<T>;

template <class T>
consteval printf_type printf_type_of() {
  if constexpr (any_integer<T>) {
    return printf_type::integer;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) > sizeof(double) ? printf_type::long_real : printf_type::real;
  } else if constexpr (any_pointer<T> && any_text<T>) {
    constexpr std::size_t unit = sizeof(typename text_unit<T>::type);
    return unit == 1                 ? printf_type::text
           : unit == sizeof(wchar_t) ? printf_type::wide_text
                                     : printf_type::pointer;
  } else {
    return printf_type::pointer;
  }
}

template <class T>
EVTRACE_DETAIL_INLINE auto as_printf_takes(const T& value) noexcept {
  if constexpr (any_integer<T>) {
    // Whatever width the format says, no half of it is left undefined.
    return static_cast<std::uint64_t>(log_integer(value).field);
  } else if constexpr (std::floating_point<T>) {
    return static_cast<std::conditional_t<(sizeof(T) > sizeof(double)), long double, double>>(
        value);
  } else if constexpr (any_pointer<T>) {
    return reinterpret_cast<const void*>(log_pointer(value).field);
  } else {
    return nullptr;
  }
}

template <class... Args>
EVTRACE_DETAIL_INLINE void write_at_once(site& where, const char* format,
                                         const Args&... args) noexcept {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  const printf_type types[]{printf_type_of<Args>()..., {}};
  write_checked(where, types, sizeof...(Args), format, as_printf_takes(args)...);
}

}  // namespace evtrace::inline v1::detail
