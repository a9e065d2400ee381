#pragma once

#include <cfloat>
#include <evtrace/detail/field_encoding.hpp>
#include <evtrace/detail/field_schema.hpp>
#include <evtrace/detail/log_format.hpp>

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
  named_bits
};

using byte_span = std::span<const std::byte>;

/// Not span's own constructor, whose helpers are unique symbols that keep a library loaded at -O0.
template <class Range>
EVTRACE_DETAIL_INLINE byte_span span_of(const Range& range) noexcept {
  const event_data data{range};
  return {data.data(), data.size()};
}

template <log_item Item, class Field>
struct logged {
  static constexpr log_item item = Item;
  Field field;
};

template <class T>
concept any_integer = (std::integral<T> && sizeof(T) <= 8) || std::is_enum_v<T>;

template <class T>
concept wide_text = one_of<std::decay_t<T>, wchar_t*, const wchar_t*> ||
                    (std::is_class_v<T> && std::convertible_to<const T&, std::wstring_view>);

template <class T>
concept narrow_text =
    string_field<T> && requires(const T& value) { requires sizeof(text_of(value)[0]) == 1; };

template <class T>
concept byte_range = contiguous<T> && sizeof(element_of<T>) == 1;

/// Promoted as printf's would be, but never cut down to what a length modifier says.
template <any_integer T>
EVTRACE_DETAIL_INLINE auto log_integer(T value) noexcept {
  if constexpr (std::is_enum_v<T>) {
    return log_integer(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (sizeof(T) == 8) {
    using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return logged<std::is_signed_v<T> ? log_item::int64 : log_item::uint64, wide>{value};
  } else {
    return logged<std::is_signed_v<decltype(+value)> ? log_item::int32 : log_item::uint32,
                  decltype(+value)>{+value};
  }
}

/// Reads no more than `most` characters.
template <class T>
EVTRACE_DETAIL_INLINE auto bounded_text(const T& value, std::size_t most) noexcept {
  if constexpr (std::is_class_v<T>) {
    return std::basic_string_view<typename T::value_type>{value}.substr(0, most);
  } else {
    using view = std::basic_string_view<std::remove_cvref_t<decltype(*value)>>;
    if constexpr (std::extent_v<T> != 0) {
      most = most < std::extent_v<T> ? most : std::extent_v<T>;
    } else if (std::decay_t<const T>{value} == nullptr) {
      // As glibc prints it.
      if (most < 6) return view{};
      if constexpr (std::same_as<view, std::string_view>) return view{"(null)"};
      if constexpr (std::same_as<view, std::wstring_view>) return view{L"(null)"};
      return view{};
    }
    if (most == SIZE_MAX) return view{value};
    const auto* const zero = view::traits_type::find(value, most, {});
    return view{value, zero != nullptr ? static_cast<std::size_t>(zero - value) : most};
  }
}

template <class Enum>
EVTRACE_DETAIL_INLINE auto log_enumerator(Enum value) noexcept {
  constexpr std::uint64_t width = (std::uint64_t{1} << 8 * sizeof(Enum)) - 1;
  return logged<is_flags<Enum> ? log_item::named_bits : log_item::named_value, std::uint64_t>{
      static_cast<std::uint64_t>(value) & width};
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
  } else if constexpr (Kind == kind::error_number && std::same_as<T, int>) {
    return logged<log_item::error_number, int>{value};
  } else if constexpr (Kind == kind::hex_dump && byte_range<T>) {
    return logged<log_item::hex_dump, byte_span>{span_of(value)};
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
  } else if constexpr (Kind == kind::real && std::same_as<T, long double> && LDBL_MANT_DIG == 64) {
    logged<log_item::long_real, std::array<std::byte, 10>> result{};
    std::memcpy(result.field.data(), &value, result.field.size());
    return result;
  } else if constexpr (Kind == kind::real && std::floating_point<T>) {
    return logged<log_item::real, double>{static_cast<double>(value)};
  } else if constexpr (Kind == kind::text && (narrow_text<T> || wide_text<T>)) {
    const auto text =
        bounded_text(value, precision < 0 ? SIZE_MAX : static_cast<std::size_t>(precision));
    return logged<narrow_text<T> ? log_item::text : log_item::wide_text, byte_span>{span_of(text)};
  } else if constexpr (Kind == kind::pointer &&
                       (std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<T>)) {
    return logged<log_item::pointer, std::uintptr_t>{
        reinterpret_cast<std::uintptr_t>(std::decay_t<const T>{value})};
  } else {
    return log_named<Kind>(value);
  }
}

/// The format in which a scope shows its result, or null if it has none for this type.
template <class T>
constexpr const char* result_format() {
  if (std::same_as<T, bool>) return "%!bool!";
  if (mapped_enum<T>) return "%!ENUM!";
  if (any_integer<T>) return std::is_unsigned_v<T> ? "%u" : "%d";
  if (std::floating_point<T>) return "%g";
  // A char* result is as often a raw buffer, or an end, as it is a text.
  if (narrow_text<T> && !std::same_as<T, char*>) return "%s";
  if (std::same_as<T, guid>) return "%!GUID!";
  return std::is_pointer_v<T> ? "%p" : nullptr;
}

}  // namespace evtrace::inline v1::detail
