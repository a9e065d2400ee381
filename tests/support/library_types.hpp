#pragma once

#include <evtrace/evtrace.hpp>
#include <filesystem>
#include <map>
#include <system_error>
#include <variant>
#include <vector>

namespace library {

struct Slice {
  const char* data;
  std::size_t size;
};

struct Point {
  std::int16_t x;
  std::optional<std::int16_t> y;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))

/// Stored as a struct, and as a string that it has to build.
enum class Packed : std::uint8_t {};
enum class Spelt : std::uint8_t {};

struct Name {
  operator std::string_view() const { return "name"; }
};

}  // namespace library

template <>
struct evtrace::field_traits<library::Slice> {
  static std::string_view convert(const library::Slice& slice) noexcept {
    return {slice.data, slice.size};
  }
};

template <>
struct evtrace::field_traits<library::Packed> {
  static library::Point convert(library::Packed packed) noexcept {
    return {static_cast<std::int16_t>(packed), {}};
  }
};

template <>
struct evtrace::field_traits<library::Spelt> {
  static std::string convert(library::Spelt spelt) noexcept {
    return std::string(static_cast<std::size_t>(spelt), 'z');
  }
};

namespace library {

using Value = std::variant<std::monostate, int, std::string, Point>;

struct Inner {
  std::optional<Point> where;
  Value value;
};
BOOST_DESCRIBE_STRUCT(Inner, (), (where, value))

struct Choices {
  static constexpr evtrace::event_info info{.id = 1, .message = "{number} and {value}"};
  std::optional<int> number;
  std::optional<std::string> text;
  std::optional<std::vector<Point>> points;
  Value value;
  std::optional<std::variant<bool, std::span<const std::byte>>> nested;
  std::vector<std::optional<int>> sparse;
  Inner inner;
  std::uint8_t last;
};
BOOST_DESCRIBE_STRUCT(Choices, (), (number, text, points, value, nested, sparse, inner, last))

struct Others {
  static constexpr evtrace::event_info info{.id = 2};
  Slice slice;
  std::vector<Packed> packed;
  Spelt spelt;
  Name name;
  std::pair<int, std::string> pair;
  std::map<std::string, std::vector<int>> map;
  std::filesystem::path path;
  std::error_code error;
};
BOOST_DESCRIBE_STRUCT(Others, (), (slice, packed, spelt, name, pair, map, path, error))

struct Times {
  static constexpr evtrace::event_info info{.id = 3, .message = "{took}, {said} ms"};
  std::chrono::microseconds took;
  std::chrono::milliseconds said;
  std::chrono::duration<double, std::ratio<1, 30>> frames;
  std::chrono::steady_clock::time_point when;
  std::optional<std::chrono::seconds> limit;
};
BOOST_DESCRIBE_STRUCT(Times, (), (took, said, frames, when, limit))

struct Types : evtrace::provider<Types, Choices, Others, Times> {
  static constexpr evtrace::provider_info info{.name = "Types"};
};

struct OldTypes : evtrace::provider<OldTypes, Choices, Others, Times> {
  static constexpr evtrace::provider_info info{.name = "OldTypes",
                                               .strings = evtrace::string_form::terminated};
};

}  // namespace library
