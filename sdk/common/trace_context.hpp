#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/detail/spans/activity_ids.hpp>

// W3C Trace Context, and how its ids and those of activities lead to each other.
namespace evtrace::inline v1::detail {

/// Each byte as two digits, in the order in which they lie in memory.
template <class T>
constexpr std::array<char, 2 * sizeof(T)> to_hex(const T& value) noexcept {
  constexpr std::string_view digits = "0123456789abcdef";
  std::array<char, 2 * sizeof(T)> text{};
  std::size_t at = 0;
  for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value)) {
    text[at++] = digits[byte / 16U];
    text[at++] = digits[byte % 16U];
  }
  return text;
}

/// W3C allows no upper case.
template <class T>
constexpr std::optional<T> from_hex(std::string_view text) noexcept {
  if (text.size() != 2 * sizeof(T) ||
      text.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  std::array<std::uint8_t, sizeof(T)> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>(hex_value(text[2 * i]) * 16 + hex_value(text[2 * i + 1]));
  return std::bit_cast<T>(bytes);
}

struct trace_id {
  std::uint64_t first = 0;
  std::uint64_t second = 0;

  /// Of a trace that began in evtrace. Other ids hold more than their family does.
  static constexpr trace_id of_family(std::uint64_t family) noexcept {
    const std::uint64_t first = combine_hash(family, 1);
    return {first, family ^ combine_hash(first, 2)};
  }

  [[nodiscard]] constexpr std::uint64_t family() const noexcept {
    return second ^ combine_hash(first, 2);
  }

  friend constexpr bool operator==(const trace_id&, const trace_id&) = default;
};

/// Whether a session that keeps one in so many keeps a trace that began in evtrace.
constexpr bool is_in_sample(std::uint64_t family, std::uint32_t one_in) noexcept {
  return one_in <= 1 || combine_hash(family, 0) % one_in == 0;
}

struct traceparent {
  static constexpr std::size_t size = 55;
  static constexpr std::uint8_t sampled = 1;
  static constexpr std::uint8_t known_flags = 3;

  trace_id trace;
  std::uint64_t span_number = 0;
  std::uint8_t flags = sampled;

  [[nodiscard]] constexpr bool is_sampled() const noexcept { return (flags & sampled) != 0; }

  /// Spaces around it do not count. A later version may have more, after another dash.
  static constexpr std::optional<traceparent> parse(std::string_view text) noexcept {
    constexpr std::string_view spaces = " \t\r\n";
    text = text.substr(0, text.find_last_not_of(spaces) + 1);
    if (!text.empty()) text.remove_prefix(text.find_first_not_of(spaces));
    if (text.size() < size || text[2] != '-' || text[35] != '-' || text[52] != '-')
      return std::nullopt;
    const auto version = from_hex<std::uint8_t>(text.substr(0, 2)).value_or(0xFF);
    const auto trace = from_hex<trace_id>(text.substr(3, 32)).value_or(trace_id{});
    const auto span_number = from_hex<std::uint64_t>(text.substr(36, 16)).value_or(0);
    const auto flags = from_hex<std::uint8_t>(text.substr(53, 2));
    if (version == 0xFF || trace == trace_id{} || span_number == 0 || !flags ||
        (text.size() > size && (version == 0 || text[size] != '-')))
      return std::nullopt;
    return traceparent{trace, span_number, static_cast<std::uint8_t>(*flags & known_flags)};
  }

  [[nodiscard]] constexpr std::array<char, size> spell() const noexcept {
    std::array<char, size> text{'0', '0'};
    std::size_t at = 2;
    const auto add = [&](const auto& digits) {
      text[at++] = '-';
      for (const char c : digits) text[at++] = c;
    };
    add(to_hex(trace));
    add(to_hex(span_number));
    add(to_hex(flags));
    return text;
  }

  /// The span that it names. If evtrace made that, this is its very id.
  [[nodiscard]] constexpr guid activity() const noexcept {
    return activity_in(trace.family(), span_number);
  }
};

}  // namespace evtrace::inline v1::detail
