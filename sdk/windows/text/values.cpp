#include "sdk/windows/text/values.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <chrono>

namespace evtrace::inline v1::detail {
namespace {

void add_hexadecimal(text_sink& out, std::uint64_t bits) {
  const std::size_t digits = (out << "0x").size();
  add_digits(out, bits, 16);
  out.make_upper_case(digits);
}

/// Each after its separator, and with at least so many digits.
struct numbered_piece {
  std::string_view before;
  std::int64_t number;
  std::size_t least = 1;
};

void add_pieces(text_sink& out, std::initializer_list<numbered_piece> pieces) {
  for (const auto& [before, number, least] : pieces)
    add_digits(out << before, static_cast<std::uint64_t>(number), 10, least);
}

void add_filetime(text_sink& out, std::uint64_t bits) {
  using namespace std::chrono;
  using steps = duration<std::int64_t, std::ratio<1, 10'000'000>>;
  const sys_time<steps> time{steps{static_cast<std::int64_t>(bits) - unix_epoch_filetime}};
  const year_month_day date{floor<days>(time)};
  const hh_mm_ss clock{time - floor<days>(time)};
  add_pieces(out, {{"", static_cast<int>(date.year()), 4},
                   {"-", static_cast<unsigned>(date.month()), 2},
                   {"-", static_cast<unsigned>(date.day()), 2},
                   {"T", clock.hours().count(), 2},
                   {":", clock.minutes().count(), 2},
                   {":", clock.seconds().count(), 2},
                   {".", clock.subseconds().count() * 100, 9}});
  out << 'Z';
}

void add_systemtime(text_sink& out, byte_view bytes) {
  const auto [year, month, weekday, day, hour, minute, second, milliseconds] =
      byte_reader{bytes}.read<std::array<std::uint16_t, 8>>();
  add_pieces(out, {{"", year, 4},
                   {"-", month, 2},
                   {"-", day, 2},
                   {"T", hour, 2},
                   {":", minute, 2},
                   {":", second, 2},
                   {".", milliseconds, 3}});
  out << 'Z';
}

void add_ipv4(text_sink& out, byte_view bytes) {
  const auto [a, b, c, d] = byte_reader{bytes}.read<std::array<std::uint8_t, 4>>();
  add_pieces(out, {{"", a}, {".", b}, {".", c}, {".", d}});
}

/// RFC 5952: the first of the longest runs of zeros is left out.
void add_ipv6(text_sink& out, byte_view bytes) {
  const auto groups = byte_reader{bytes}.read<std::array<std::uint16_t, 8>>();
  std::size_t gap = groups.size();
  std::size_t longest = 1;
  for (std::size_t i = 0, run = 0; i < groups.size(); ++i) {
    run = groups[i] == 0 ? run + 1 : 0;
    if (run > longest) gap = i + 1 - (longest = run);
  }
  if (gap == 0 && longest == 5 && groups[5] == UINT16_MAX)
    return add_ipv4(out << "::ffff:", bytes.last(4));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i == gap) out << "::";
    if (i >= gap && i < gap + longest) continue;
    add_digits(out << (i != 0 && i != gap + longest ? ":" : ""),
               EVTRACE_DETAIL_SWAP_BYTES_16(groups[i]), 16);
  }
}

void add_binary(text_sink& out, byte_view bytes) {
  const std::size_t digits = (out << (bytes.empty() ? "" : "0x")).size();
  for (const std::byte next : bytes) add_digits(out, std::to_integer<std::uint64_t>(next), 16, 2);
  out.make_upper_case(digits);
}

void add_number(text_sink& out, const stored_field& field, byte_view bytes) {
  const std::uint64_t bits = number_in(bytes);
  if (field.map.has_names) return add_mapped(out, field, bits);
  if (field.out == out_type::ipv4) return add_ipv4(out, bytes);
  if (field.out == out_type::port)
    return add_digits(out, EVTRACE_DETAIL_SWAP_BYTES_16(static_cast<std::uint16_t>(bits)));
  if (field.out == out_type::hex || field.in == in_type::pointer) return add_hexadecimal(out, bits);
  add_integer(out, {}, field.widen(bits), field.is_signed());
}

void add_choice(text_sink& out, const stored_field& field, byte_reader& payload, bool is_inside) {
  byte_reader members{field.members};
  stored_field::take(members);
  const std::size_t chosen = payload.read<std::uint8_t>();
  if (chosen == 0) out << "null";
  for (std::size_t number = 1; const auto next = stored_field::take(members); ++number)
    number == chosen ? add_field(out, *next, payload, is_inside) : skip_field(*next, payload);
}

void add_element(text_sink& out, const stored_field& field, byte_reader& payload, bool is_inside) {
  if (field.out == out_type::choice) return add_choice(out, field, payload, is_inside);
  const std::size_t start = out.size();
  if (field.in != in_type::structure) {
    add_scalar(out, field, take_scalar(field, payload));
    if (is_inside && is_string(field)) add_quoted(out, start, '"');
    if (field.map.kind == map_kind::unit) out << field.map.name;
    return;
  }
  for (byte_reader members{field.members}; const auto next = stored_field::take(members);)
    add_field(out << (out.size() == start ? "{" : ", ") << next->name << '=', *next, payload, true);
  out << '}';
}

}  // namespace

std::uint64_t number_in(byte_view bytes) noexcept {
  std::array<std::byte, 8> whole{};
  std::ranges::copy(bytes.first(std::min(bytes.size(), whole.size())), whole.begin());
  return std::bit_cast<std::uint64_t>(whole);
}

byte_view take_scalar(const stored_field& field, byte_reader& payload) noexcept {
  return field.size() != 0 ? payload.bytes(field.size()) : payload.counted_bytes();
}

bool is_string(const stored_field& field) noexcept {
  return model::is_text(field.in) || field.out == out_type::string;
}

void add_utf16(text_sink& out, byte_view units) noexcept {
  namespace utf = boost::nowide::utf;
  for (byte_reader rest{units}; rest.rest().size() >= 2;) {
    const std::array pair{rest.read<char16_t>(), byte_reader{rest}.read<char16_t>()};
    const char16_t* next = pair.data();
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, next + pair.size());
    const bool is_valid = code != utf::illegal && code != utf::incomplete;
    if (is_valid && next != &pair[1]) rest.read<char16_t>();
    std::array<char, 4> bytes{};
    out << std::string_view{bytes.data(),
                            utf::utf_traits<char>::encode(is_valid ? code : 0xFFFD, bytes.data())};
  }
}

/// Of what has been added since `start`. It goes backwards, so that its places stay.
void add_quoted(text_sink& out, std::size_t start, char quote) noexcept {
  for (std::size_t at = out.size(); out.fits() && at-- > start;) {
    const char c = out.view(at)[0];
    const std::size_t control = std::string_view{"\t\n\r"}.find(c);
    if (control != std::string_view::npos) out.replace(at, std::string_view{"tnr"}[control]);
    if (control != std::string_view::npos || c == quote || c == '\\') out.insert(at, "\\");
  }
  out.insert(start, {&quote, 1}) << quote;
}

void add_mapped(text_sink& out, const stored_field& field, std::uint64_t bits) noexcept {
  if (field.map.kind == map_kind::values || bits == 0) {
    const std::string_view name = field.map.kind == map_kind::values ? field.map.name_of(bits) : "";
    return name.empty() ? add_integer(out, {}, field.widen(bits), field.is_signed())
                        : static_cast<void>(out << name);
  }
  for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
    const std::string_view name = field.map.name_of(rest & (0 - rest));
    if (name.empty()) continue;
    bits &= ~(rest & (0 - rest));
    out << name << (bits != 0 ? "|" : "");
  }
  if (bits != 0) add_hexadecimal(out, bits);
}

void add_scalar(text_sink& out, const stored_field& field, byte_view bytes) noexcept {
  if (is_string(field)) {
    return model::is_wide_text(field.in) || field.in == in_type::uint16
               ? add_utf16(out, bytes)
               : static_cast<void>(out << as_text(bytes));
  }
  switch (field.in) {
    case in_type::float32: return add_real(out, {}, byte_reader{bytes}.read<float>());
    case in_type::float64: return add_real(out, {}, byte_reader{bytes}.read<double>());
    case in_type::boolean: out << (number_in(bytes) != 0 ? "true" : "false"); return;
    case in_type::filetime: return add_filetime(out, number_in(bytes));
    case in_type::systemtime: return add_systemtime(out, bytes);
    case in_type::guid: {
      const auto text = byte_reader{bytes}.read<guid>().to_chars();
      out << '{' << std::string_view{text.data(), text.size()} << '}';
      return;
    }
    case in_type::binary:
    case in_type::counted_binary:
      return field.out == out_type::ipv6 ? add_ipv6(out, bytes) : add_binary(out, bytes);
    default: return add_number(out, field, bytes);
  }
}

void add_field(text_sink& out, const stored_field& field, byte_reader& payload,
               bool is_inside) noexcept {
  if (field.shape == field_shape::single) return add_element(out, field, payload, is_inside);
  const std::size_t count =
      field.shape == field_shape::fixed_array ? field.count : payload.read<std::uint16_t>();
  out << '[';
  for (std::size_t i = 0; i < count; ++i)
    add_element(out << (i != 0 ? ", " : ""), field, payload, true);
  out << ']';
}

void skip_field(const stored_field& field, byte_reader& payload) noexcept {
  text_sink nowhere{{}};
  add_field(nowhere, field, payload);
}

}  // namespace evtrace::inline v1::detail
