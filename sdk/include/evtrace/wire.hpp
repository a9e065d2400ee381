#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <evtrace/detail/wire/field_encoding.hpp>

// For providers whose manifest comes first and dictates the payloads. `evtrace generate` writes
// its headers with these; docs/manifests.md shows how to do it by hand.
namespace evtrace::inline v1 {

/// What such a provider declares as `static constexpr evtrace::embedded_manifest manifest{"..."}`.
template <std::size_t Size>
struct EVTRACE_DETAIL_PACKED
    embedded_manifest {  // NOLINT(*-c-arrays): a string literal initialises it
  char xml[Size];        // NOLINT(*-c-arrays)
  /// The text's 64-bit FNV-1a. With 0 the compiler works it out, which is slow for a long text.
  std::uint64_t hash = 0;
};

/// The argument of an event's `template <class Wire> auto evtrace_payload() const noexcept`, which
/// returns all() of its parts. A part that would not match the manifest makes the event refused.
struct wire {
  template <class... Parts>
  static auto all(const Parts&... parts) noexcept {
    return detail::join(parts...);
  }

  /// As a described event's field is stored.
  template <class T>
  static auto value(const T& given) noexcept {
    return detail::encode<string_form::counted>(given);
  }

  /// An enum in a field of another width, or the value of a length or count field.
  template <class Stored, class T>
  static auto as(T given) noexcept {
    const auto number = static_cast<std::uint64_t>(given);
    return checked(detail::value_part<Stored>{static_cast<Stored>(number)},
                   number <= std::numeric_limits<std::make_unsigned_t<Stored>>::max());
  }

  template <class Char>
  static auto terminated(std::basic_string_view<Char> text) noexcept {
    return detail::encode_text<string_form::terminated>(text);
  }

  template <class Range>
  static auto exactly(const Range& range, std::size_t length) noexcept {
    return checked(detail::bytes_of_range(range), range.size() == length);
  }

  template <class Char>
  static auto padded(std::basic_string_view<Char> text, std::size_t length) noexcept {
    const bool fits = text.size() <= length;
    return all(checked(detail::bytes_part{event_data{text}}, fits),
               detail::zeros_part{fits ? (length - text.size()) * sizeof(Char) : 0});
  }

  static auto sid(std::span<const std::byte> bytes) noexcept {
    return exactly(bytes, 8 + 4 * (bytes.size() > 1 ? std::to_integer<std::size_t>(bytes[1]) : 0));
  }

  template <class Range, class Encode>
  static auto each(const Range& elements, std::size_t count, Encode encode_one) noexcept {
    return checked(detail::elements_part{elements, encode_one}, elements.size() == count);
  }

  /// Parts are views, and would outlive a temporary that owns its elements.
  template <detail::owning_range Range>
  static void value(const Range&& temporary) = delete;
  template <detail::owning_range Range>
  static void exactly(const Range&& temporary, std::size_t length) = delete;
  template <detail::owning_range Range, class Encode>
  static void each(const Range&& temporary, std::size_t count, Encode encode_one) = delete;

  /// The element whose lengths the others must share.
  template <class Element>
  static Element first(std::span<const Element> elements) noexcept {
    return elements.empty() ? Element{} : elements[0];
  }

  static std::size_t longest(std::initializer_list<std::size_t> lengths) noexcept {
    std::size_t most = 0;
    for (const std::size_t length : lengths) most = length > most ? length : most;
    return most;
  }

 private:
  template <class Part>
  static detail::checked_part<Part> checked(const Part& part, bool valid) noexcept {
    return {part, valid};
  }
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
