#pragma once

#include <cfloat>
#include <evtrace/detail/declaring/field_schema.hpp>
#include <evtrace/detail/statements/format.hpp>
#include <evtrace/detail/statements/text.hpp>
#include <evtrace/detail/wire/field_encoding.hpp>

// Checks a log statement's arguments against its format, and turns each into a field.
namespace evtrace::inline v1::detail {

/// How an argument is stored. In a schema each is this byte, and for an enum its map.
enum class log_item : std::uint8_t {
  int32,
  uint32,
  int64,
  uint64,
  real,
  long_real,
  text,
  wide_text,
  pointer,
  guid,
  ipv4,
  ipv6,
  port,
  boolean,
  error_number,
  hex_dump,
  named_value,
  named_bits,
  quad_real,
  utf16_text,
  described  ///< All arguments of an EVTRACE_FMT.
};

using byte_span = std::span<const std::byte>;

/// Not span's own constructor, whose helpers are unique symbols that keep a library loaded at -O0.
template <class Range>
EVTRACE_DETAIL_INLINE byte_span span_of(const Range& range) noexcept {
  EVTRACE_DETAIL_TRY {
    const event_data data{range};
    return {data.data(), data.size()};
  }
  EVTRACE_DETAIL_CATCH { return {}; }
}

template <log_item Item, class Field>
struct logged {
  static constexpr log_item item = Item;
  Field field;
};

template <class T>
concept any_integer = (std::integral<T> && sizeof(T) <= 8) || std::is_enum_v<T>;

template <class T>
concept any_pointer = std::is_pointer_v<T> || is_sized_array<T>::value || std::is_null_pointer_v<T>;

template <class T>
concept byte_range = contiguous<T> && sizeof(element_of<T>) == 1;

template <class T>
concept byte_array =
    is_sized_array<T>::value && requires(T array) { requires sizeof *array.elements == 1; };

/// Promoted as printf's would be, but never cut down to what a length modifier says.
template <any_integer T>
EVTRACE_DETAIL_INLINE auto log_integer(T value) noexcept {
  if constexpr (std::is_enum_v<T>) {
    return log_integer(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (sizeof(T) == 8) {
    using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return logged<std::is_signed_v<T> ? log_item::int64 : log_item::uint64, wide>{value};
  } else {
    using promoted = std::common_type_t<T, int>;
    return logged<std::is_signed_v<promoted> ? log_item::int32 : log_item::uint32, promoted>{
        static_cast<promoted>(value)};
  }
}

template <std::floating_point T>
EVTRACE_DETAIL_INLINE auto log_real(T value) noexcept {
  if constexpr (sizeof(T) > sizeof(double) && LDBL_MANT_DIG > DBL_MANT_DIG) {
    constexpr bool is_x87 = LDBL_MANT_DIG == 64;
    static_assert(LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113 || sizeof(T) == 0,
                  "evtrace: this long double is not supported");
    const auto number = static_cast<long double>(value);
    logged<is_x87 ? log_item::long_real : log_item::quad_real,
           std::array<std::byte, is_x87 ? 10 : 16>>
        result{};
    std::memcpy(&result.field, &number, sizeof result.field);
    return result;
  } else {
    return logged<log_item::real, double>{static_cast<double>(value)};
  }
}

template <any_pointer T>
EVTRACE_DETAIL_INLINE auto log_pointer(T value) noexcept {
  if constexpr (is_sized_array<T>::value) {
    return log_pointer(value.elements);
  } else {
    return logged<log_item::pointer, std::uintptr_t>{reinterpret_cast<std::uintptr_t>(value)};
  }
}

/// A negative value is extended with its sign, and its name is found by the low 32 bits.
template <class Enum>
EVTRACE_DETAIL_INLINE auto log_enumerator(Enum value) noexcept {
  return logged<is_flags<Enum> ? log_item::named_bits : log_item::named_value, std::uint64_t>{
      enum_bits<keeps_sign<Enum> ? 8 : sizeof(Enum)>(value)};
}

template <conversion_kind Kind, class T>
EVTRACE_DETAIL_INLINE auto log_named(const T& value) noexcept {
  using kind = conversion_kind;
  if constexpr (Kind == kind::guid && std::same_as<T, guid>) {
    return logged<log_item::guid, guid>{value};
  } else if constexpr (Kind == kind::address && one_of<T, ipv4, ipv6, std::uint32_t>) {
    return logged<std::same_as<T, ipv6> ? log_item::ipv6 : log_item::ipv4, T>{value};
  } else if constexpr (Kind == kind::port && one_of<T, port, std::uint16_t>) {
    return logged<log_item::port, T>{value};
  } else if constexpr (Kind == kind::boolean && std::integral<T>) {
    return logged<log_item::boolean, std::uint8_t>{value != T{}};
  } else if constexpr ((Kind == kind::error_number || Kind == kind::errno_of_call) &&
                       std::same_as<T, int>) {
    return logged<log_item::error_number, int>{value};
  } else if constexpr (Kind == kind::hex_dump && byte_range<T>) {
    return logged<log_item::hex_dump, byte_span>{span_of(value)};
  } else if constexpr (Kind == kind::hex_dump && byte_array<T>) {
    return logged<log_item::hex_dump, byte_span>{
        {reinterpret_cast<const std::byte*>(value.elements), value.size}};
  } else if constexpr (Kind == kind::enumerator && mapped_enum<T>) {
    return log_enumerator(value);
  } else {
    static_assert(Kind != kind::integer,
                  "evtrace: %d, %u, %x, %c and * take an integer or an enum");
    static_assert(Kind != kind::real, "evtrace: %f, %e, %g and %a take a floating-point number");
    static_assert(Kind != kind::text, "evtrace: %s takes a const char*, a string or a string_view");
    static_assert(Kind != kind::pointer, "evtrace: %p takes a pointer");
    static_assert(Kind != kind::guid, "evtrace: %!GUID! takes an evtrace::guid");
    static_assert(
        Kind != kind::address,
        "evtrace: %!IPADDR! takes an evtrace::ipv4 or ipv6, or a uint32_t in network order");
    static_assert(Kind != kind::port,
                  "evtrace: %!PORT! takes an evtrace::port, or a uint16_t in network order");
    static_assert(Kind != kind::boolean, "evtrace: %!bool! takes a bool or an integer");
    static_assert(Kind != kind::error_number, "evtrace: %!ERRNO! takes an int");
    static_assert(Kind != kind::hex_dump, "evtrace: %!HEXDUMP! takes a span or an array of bytes");
    static_assert(Kind != kind::enumerator,
                  "evtrace: %!ENUM! takes an enum of up to 32 bits that has BOOST_DESCRIBE_ENUM");
    return logged<log_item::int32, int>{0};
  }
}

/// `precision` bounds a text, unless it is negative.
template <conversion_kind Kind, class T>
EVTRACE_DETAIL_INLINE auto log_argument(const T& value,
                                        [[maybe_unused]] std::int64_t precision) noexcept {
  using kind = conversion_kind;
  if constexpr (Kind == kind::integer && any_integer<T>) {
    return log_integer(value);
  } else if constexpr (Kind == kind::real && std::floating_point<T>) {
    return log_real(value);
  } else if constexpr (Kind == kind::text && any_text<T>) {
    const auto text =
        bounded_text(value, precision < 0 ? SIZE_MAX : static_cast<std::size_t>(precision));
    constexpr std::size_t unit = sizeof(typename decltype(text)::value_type);
    return logged<unit == 1   ? log_item::text
                  : unit == 2 ? log_item::utf16_text
                              : log_item::wide_text,
                  byte_span>{span_of(text)};
  } else if constexpr (Kind == kind::pointer && any_pointer<T>) {
    return log_pointer(value);
  } else {
    return log_named<Kind>(value);
  }
}

/// The format in which a scope shows its result, or an empty one if it has none for this type.
template <class T>
constexpr const char* result_format() {
  if (std::same_as<T, bool>) return "%!bool!";
  if (mapped_enum<T>) return "%!ENUM!";
  if constexpr (any_integer<T>) {
    return std::is_unsigned_v<decltype(log_integer(T{}).field)> ? "%u" : "%d";
  }
  if (std::floating_point<T>) return "%g";
  // A char* result is as often a raw buffer, or an end, as it is a text.
  if constexpr (string_field<T> && !std::same_as<T, char*>) {
    if (any_text<std::remove_cvref_t<parameter<T>>>) return "%s";
  }
  if (std::same_as<T, guid>) return "%!GUID!";
  return std::is_pointer_v<T> ? "%p" : "";
}

}  // namespace evtrace::inline v1::detail
