#pragma once

#include <cstddef>
#include <evtrace/detail/back_end/field_writer.hpp>
#include <type_traits>
#include <utility>

// How a statement takes its arguments. What printf takes goes by value, as it does there: a
// reference cannot bind to every bit-field, packed member or constant without a definition.
namespace evtrace::inline v1::detail {

/// An array that has decayed, but remembers its declared size.
template <class Element>
struct sized_array {
  template <std::size_t Size>
  constexpr sized_array(Element (&array)[Size]) noexcept  // NOLINT(modernize-avoid-c-arrays)
      : elements{array}, size{Size} {}

  Element* elements;
  std::size_t size;
};

template <class T>
struct is_sized_array : std::false_type {};
template <class Element>
struct is_sized_array<sized_array<Element>> : std::true_type {};

/// Only named. Unlike std::decay, it also drops __restrict.
template <class T>
T by_value(T);

template <class T>
struct parameter_for {
  using type = decltype(by_value(std::declval<const T&>()));
};

template <class T>
  requires std::is_class_v<T>
struct parameter_for<T> {
  using type = passed<T>;
};

template <class T>
  requires std::is_bounded_array_v<T>
struct parameter_for<T> {
  using type = sized_array<const std::remove_extent_t<T>>;
};

template <class T>
using parameter = typename parameter_for<T>::type;

/// Whether an argument would be copied, or lose its size, if it were deduced by value.
template <class... Args>
concept need_references = ((std::is_class_v<Args> || std::is_bounded_array_v<Args>) || ...);

}  // namespace evtrace::inline v1::detail
