#pragma once

#include <cstdint>
#include <evtrace/detail/statements/passing.hpp>
#include <evtrace/detail/wire/field_kinds.hpp>

// What %s takes, and how much of it is read.
namespace evtrace::inline v1::detail {

template <class T>
struct text_unit {};

template <class T>
  requires one_of<std::remove_cv_t<T>, char, signed char, unsigned char, utf8_char>
struct text_unit<T*> : std::type_identity<char> {};

template <class T>
  requires std::same_as<std::remove_cv_t<T>, wchar_t>
struct text_unit<T*> : std::type_identity<wchar_t> {};

template <class T>
struct text_unit<sized_array<T>> : text_unit<T*> {};

template <class T>
  requires one_of<typename T::value_type, char, utf8_char, wchar_t> &&
           std::convertible_to<const T&, std::basic_string_view<typename T::value_type>>
struct text_unit<T> : text_unit<typename T::value_type*> {};

template <class T>
concept any_text = requires { typename text_unit<T>::type; };

/// Up to the first zero, and no more than `most` characters.
template <class Unit>
EVTRACE_DETAIL_INLINE std::basic_string_view<Unit> terminated_text(const volatile void* start,
                                                                   std::size_t most) noexcept {
  const auto* text = static_cast<const Unit*>(const_cast<const void*>(start));
  if (text == nullptr) {  // As glibc prints it.
    if (most < 6) return {};
    if constexpr (std::same_as<Unit, char>) text = "(null)";
    if constexpr (std::same_as<Unit, wchar_t>) text = L"(null)";
  }
  if constexpr (std::same_as<Unit, char>) {
    if (most == SIZE_MAX) return {text};
    const char* const zero = std::char_traits<char>::find(text, most, '\0');
    return {text, zero != nullptr ? static_cast<std::size_t>(zero - text) : most};
  } else {
    // Not wcslen, which knows nothing of -fshort-wchar.
    std::size_t size = 0;
    for (; size < most && text[size] != 0; ++size) EVTRACE_DETAIL_HIDE_FROM_OPTIMISER(size);
    return {text, size};
  }
}

/// `precision` is the caller's bound, or SIZE_MAX.
template <any_text T>
EVTRACE_DETAIL_INLINE auto bounded_text(const T& value, std::size_t precision) noexcept {
  using unit = typename text_unit<T>::type;
  if constexpr (std::is_pointer_v<T>) {
    return terminated_text<unit>(value, precision);
  } else if constexpr (is_sized_array<T>::value) {
    // `char name[1]` at the end of a struct stands for any length, and so may a longer one.
    const bool size_counts = precision == SIZE_MAX && value.size > 1;
    return terminated_text<unit>(value.elements, size_counts ? value.size : precision);
  } else {
    const auto whole = view_of<typename T::value_type>(value);
    return decltype(whole){whole.data(), whole.size() < precision ? whole.size() : precision};
  }
}

}  // namespace evtrace::inline v1::detail
