#pragma once

#include <evtrace/detail/wire/field_kinds.hpp>
#include <evtrace/detail/wire/payload.hpp>
#include <evtrace/event_info.hpp>

// Turns values into the parts of a payload. declaring/field_schema.hpp describes the same bytes.
namespace evtrace::inline v1::detail {

/// A count that does not fit `Count` belongs to a payload that is too large to be written.
template <class Count, class Part>
EVTRACE_DETAIL_INLINE auto with_count(std::size_t count, const Part& part) noexcept {
  return join(value_part<Count>{static_cast<Count>(count)}, part);
}

template <string_form Form, class Char>
EVTRACE_DETAIL_INLINE auto encode_text(std::basic_string_view<Char> text) noexcept {
  if constexpr (Form == string_form::counted) {
    return with_count<std::uint16_t>(text.size() * sizeof(Char), bytes_part{event_data{text}});
  } else {
    return join(bytes_part{event_data{text.substr(0, text.find(Char{}))}}, value_part<Char>{});
  }
}

template <string_form Form, class T>
EVTRACE_DETAIL_INLINE auto encode(const T& value) noexcept;

template <string_form Form, class T, template <class...> class List, class... Members>
EVTRACE_DETAIL_INLINE auto encode_members([[maybe_unused]] const T& value,
                                          List<Members...> /*members*/) noexcept {
  return join(encode<Form>(value.*Members::pointer)...);
}

template <string_form Form>
struct field_encoder {
  template <class T>
  EVTRACE_DETAIL_INLINE static auto encode(const T& value) noexcept {
    return detail::encode<Form>(value);
  }
};

template <string_form Form, class Element>
struct element_encoder {
  auto operator()(const Element& element) const noexcept { return encode<Form>(element); }
};

template <string_form Form, class T>
EVTRACE_DETAIL_INLINE auto encode_elements(const T& range) noexcept {
  if constexpr (contiguous<T> && stored_as_is<element_of<T>>) {
    return bytes_part{event_data{range}};
  } else {
    return elements_part{range, element_encoder<Form, element_of<T>>{}};
  }
}

template <string_form Form, class T>
EVTRACE_DETAIL_INLINE auto encode(const T& value) noexcept {
  if constexpr (stored_as_is<T>) {
    return value_part<T>{value};
  } else if constexpr (scalar_field<T>) {
    return value_part<decltype(scalar<T>::convert(value))>{scalar<T>::convert(value)};
  } else if constexpr (string_field<T>) {
    return encode_text<Form>(text_of(value));
  } else if constexpr (described_struct<T> || !range_field<T>) {
    return encode_members<Form>(value, members_of<T>{});
  } else if constexpr (fixed_extent<T>() != 0) {
    return encode_elements<Form>(value);
  } else if constexpr (bytes_field<T> && Form == string_form::terminated) {
    return with_count<std::uint32_t>(std::size(value), encode_elements<Form>(value));
  } else {
    return with_count<std::uint16_t>(std::size(value), encode_elements<Form>(value));
  }
}

}  // namespace evtrace::inline v1::detail
