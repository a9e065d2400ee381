#pragma once

#include <evtrace/evtrace.hpp>
#include <string>
#include <vector>

enum class Colour : std::uint8_t { red, green, blue = 7 };
BOOST_DESCRIBE_ENUM(Colour, red, green, blue)

enum class Sign : std::int16_t { minus = -1, plus = 1 };
BOOST_DESCRIBE_ENUM(Sign, minus, plus)

enum class Access : std::uint32_t { read = 1, write = 2, top = 0x80000000 };
BOOST_DESCRIBE_ENUM(Access, read, write, top)
constexpr Access operator|(Access a, Access b) {
  return Access{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

enum class Undescribed : std::int64_t {};

struct Point {
  std::int8_t x;
  double y;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))

struct Shape {
  std::string_view label;
  Point corner;
  std::span<const std::uint16_t> sides;
};
BOOST_DESCRIBE_STRUCT(Shape, (), (label, corner, sides))

struct Scalars {
  static constexpr evtrace::event_info info{.id = 1};
  bool flag;
  char letter;
  std::int8_t i8;
  std::uint8_t u8;
  std::int16_t i16;
  std::uint16_t u16;
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  float f32;
  double f64;
  Colour colour;
  Sign sign;
  Access access;
  Undescribed plain;
  evtrace::guid id;
  std::chrono::system_clock::time_point when;
  std::chrono::milliseconds took;
  const void* pointer;
  evtrace::hex<std::uint16_t> hex16;
  evtrace::hex<std::int32_t> hex32;
  evtrace::ipv4 address;
  evtrace::ipv6 address6;
  evtrace::port port;
};
BOOST_DESCRIBE_STRUCT(Scalars, (),
                      (flag, letter, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, colour, sign,
                       access, plain, id, when, took, pointer, hex16, hex32, address, address6,
                       port))

struct Sequences {
  static constexpr evtrace::event_info info{.id = 2, .message = "{last} after {0}"};
  std::string_view view;
  std::string owned;
  const char* terminated;
  std::u8string_view utf8;
  std::u16string_view utf16;
  char buffer[8];  // NOLINT(modernize-avoid-c-arrays): a supported type
  std::span<const std::byte> bytes;
  std::array<std::byte, 3> digest;
  std::span<const std::int32_t> span;
  std::array<std::uint64_t, 2> array;
  std::vector<Colour> colours;
  std::vector<bool> flags;
  std::vector<std::string> texts;
  Shape shape;
  std::vector<Point> points;
  std::int32_t last;
};
BOOST_DESCRIBE_STRUCT(Sequences, (),
                      (view, owned, terminated, utf8, utf16, buffer, bytes, digest, span, array,
                       colours, flags, texts, shape, points, last))

struct Counted : evtrace::provider<Counted, Scalars, Sequences> {
  static constexpr evtrace::provider_info info{.name = "Counted"};
};

struct Terminated : evtrace::provider<Terminated, Scalars, Sequences> {
  static constexpr evtrace::provider_info info{.name = "Terminated",
                                               .strings = evtrace::string_form::terminated};
};
