#pragma once

#include <evtrace/detail/field_encoding.hpp>
#include <evtrace/detail/schema_format.hpp>

// The payloads of events that `evtrace generate` declares, whose wire form a manifest dictates.
namespace evtrace::inline v1::detail {

template <class Part>
struct checked_part {
  Part part;
  bool valid;

  [[nodiscard]] std::size_t size() const noexcept { return valid ? part.size() : refused_size; }
  std::byte* write(std::byte* out) const noexcept { return part.write(out); }
};

struct zeros_part {
  std::size_t count;

  [[nodiscard]] std::size_t size() const noexcept { return count; }
  std::byte* write(std::byte* out) const noexcept {
    return static_cast<std::byte*>(std::memset(out, 0, count)) + count;
  }
};

/// Each function makes one part. What would not match the manifest makes the whole event refused.
struct wire {
  template <class... Parts>
  static auto all(const Parts&... parts) noexcept {
    return join(parts...);
  }

  /// Also counted strings and bytes.
  template <class T>
  static auto value(const T& given) noexcept {
    return encode<string_form::counted>(given);
  }

  /// An enum in a field of another width, or the value of a length or count field.
  template <class Stored, class T>
  static auto as(T given) noexcept {
    const auto number = static_cast<std::uint64_t>(given);
    return checked_part<value_part<Stored>>{
        {static_cast<Stored>(number)},
        number <= std::numeric_limits<std::make_unsigned_t<Stored>>::max()};
  }

  template <class Char>
  static auto terminated(std::basic_string_view<Char> text) noexcept {
    return encode_text<string_form::terminated>(text);
  }

  template <class Range>
  static auto exactly(const Range& range, std::size_t length) noexcept {
    return checked_part<bytes_part>{{event_data{range}}, range.size() == length};
  }

  template <class Char>
  static auto padded(std::basic_string_view<Char> text, std::size_t length) noexcept {
    const bool fits = text.size() <= length;
    return join(checked_part<bytes_part>{{event_data{text}}, fits},
                zeros_part{fits ? (length - text.size()) * sizeof(Char) : 0});
  }

  static auto sid(std::span<const std::byte> bytes) noexcept {
    return exactly(bytes, 8 + 4 * (bytes.size() > 1 ? std::to_integer<std::size_t>(bytes[1]) : 0));
  }

  template <class Element, class Encode>
  static auto each(const std::span<const Element>& elements, std::size_t count,
                   Encode encode_one) noexcept {
    using part = elements_part<std::span<const Element>, Encode>;
    return checked_part<part>{part{elements, encode_one}, elements.size() == count};
  }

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
};

template <class Event>
concept generated_event = requires { &Event::template evtrace_payload<wire>; };

/// The generator works out a provider's schema, hash and all, so that the compiler need not.
template <std::size_t Size>
struct [[gnu::packed]] generated_schema {
  schema_header header;
  char body[Size + 1];  // NOLINT(modernize-avoid-c-arrays): it is initialised from a string literal
};

}  // namespace evtrace::inline v1::detail
