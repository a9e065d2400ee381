#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <evtrace/session.hpp>
#include <random>

#include "every_type.hpp"
#include "harness.hpp"

namespace {
using namespace harness;
using field_texts = std::map<std::string, std::string>;

/// Makes random events, and beside each the text that its fields must decode to.
class random_events {
 public:
  template <class Provider>
  void write_scalars() {
    Scalars event{};
    field_texts& text = expected.emplace_back();
    const auto number = [&]<class T>(T& field, const char* name) {
      text[name] = fmt::format("{}", field = any<T>());
    };
    text["flag"] = (event.flag = any<std::uint8_t>() % 2 == 0) ? "true" : "false";
    text["letter"] = event.letter = static_cast<char>('!' + below(90));
    number(event.i8, "i8");
    number(event.u8, "u8");
    number(event.i16, "i16");
    number(event.u16, "u16");
    number(event.i32, "i32");
    number(event.u32, "u32");
    number(event.i64, "i64");
    number(event.u64, "u64");
    text["f32"] = real_text(event.f32 = any<float>());
    text["f64"] = real_text(event.f64 = any<double>());
    text["colour"] = colour_text(event.colour = any_colour());
    event.sign = below(2) == 0 ? Sign::minus : Sign::plus;
    text["sign"] = event.sign == Sign::minus ? "minus" : "plus";
    const std::array<std::pair<Access, const char*>, 3> accesses{
        {{Access::write, "write"},
         {Access::read | Access::top, "read|top"},
         {Access::write | Access{0x30}, "write|0x30"}}};
    std::tie(event.access, text["access"]) = accesses[below(3)];
    text["plain"] = std::to_string(static_cast<std::int64_t>(event.plain = any<Undescribed>()));
    event.id = {any<std::uint32_t>(), any<std::uint16_t>(), any<std::uint16_t>(),
                any<std::array<std::uint8_t, 8>>()};
    text["id"] =
        fmt::format("{{{:08x}-{:04x}-{:04x}-{:02x}-{:02x}}}", event.id.data1, event.id.data2,
                    event.id.data3, fmt::join(std::span{event.id.data4}.first(2), ""),
                    fmt::join(std::span{event.id.data4}.last(6), ""));
    event.when += std::chrono::floor<std::chrono::system_clock::duration>(
        std::chrono::nanoseconds{any<std::int64_t>() / 2});
    const auto second = std::chrono::floor<std::chrono::seconds>(event.when);
    text["when"] = fmt::format("{:%FT%T}.{:07}00Z", fmt::gmtime(second.time_since_epoch().count()),
                               std::chrono::nanoseconds{event.when - second}.count() / 100);
    text["took"] = std::to_string((event.took = any<std::chrono::milliseconds>()).count());
    text["pointer"] =
        fmt::format("0x{:X}", std::bit_cast<std::uintptr_t>(event.pointer = any<const void*>()));
    text["hex16"] = fmt::format("0x{:X}", event.hex16.value = any<std::uint16_t>());
    text["hex32"] =
        fmt::format("0x{:X}", static_cast<std::uint32_t>(event.hex32.value = any<std::int32_t>()));
    text["address"] =
        fmt::format("{}", fmt::join((event.address = any<evtrace::ipv4>()).bytes, "."));
    event.address6.bytes = {0x20, 0x01, 0x0d, 0xb8};
    text["address6"] =
        fmt::format("2001:db8::{:x}", event.address6.bytes[15] = any<std::uint8_t>() | 1);
    number(event.port.value, "port");
    Provider::write(event);
  }

  template <class Provider>
  void write_sequences() {
    Sequences event{};
    field_texts& text = expected.emplace_back();
    event.view = text["view"] = any_text();
    event.owned = text["owned"] = any_text();
    event.terminated = (text["terminated"] = any_text()).c_str();
    const std::u8string utf8 = [&](const std::string& bytes) {
      return std::u8string{bytes.begin(), bytes.end()};
    }(text["utf8"] = any_text());
    event.utf8 = utf8;
    const bool wide = below(2) == 0;
    event.utf16 = wide ? u"Grüße 😀" : u"";
    text["utf16"] = wide ? "Grüße 😀" : "";
    (text["buffer"] = std::string(below(9), 'b')).copy(event.buffer, sizeof event.buffer);
    const auto bytes = many<std::byte>([&] { return any<std::byte>(); });
    event.bytes = bytes;
    text["bytes"] = bytes_text(bytes);
    if (Provider::info.strings == evtrace::string_form::terminated)
      text["bytesSize"] = std::to_string(bytes.size());
    text["digest"] = bytes_text(event.digest = any<std::array<std::byte, 3>>());
    const auto decimal = [](auto number) { return std::to_string(number); };
    const auto numbers = many<std::int32_t>([&] { return any<std::int32_t>(); });
    expect_array("span", event.span = numbers, decimal);
    expect_array("array", event.array = {any<std::uint64_t>(), any<std::uint64_t>()}, decimal);
    text.erase("arrayCount");
    expect_array("colours", event.colours = many<Colour>([&] { return any_colour(); }),
                 colour_text);
    expect_array("flags", event.flags = many<bool>([&] { return below(2) == 0; }),
                 [](bool flag) { return flag ? "true" : "false"; });
    expect_array("texts", event.texts = many<std::string>([&] { return any_text(); }),
                 std::identity{});
    const auto sides = many<std::uint16_t>([&] { return any<std::uint16_t>(); });
    event.shape = {text["shape.label"] = any_text(), any_point("shape.corner_"), sides};
    expect_array("shape.sides", sides, decimal);
    const std::size_t points = below(4);
    text["pointsCount"] = std::to_string(points);
    for (std::size_t i = 0; i < points; ++i)
      event.points.push_back(any_point(points == 1 ? "points." : fmt::format("points[{}].", i)));
    text["last"] = std::to_string(event.last = any<std::int32_t>());
    Provider::write(event);
  }

  std::vector<field_texts> expected;

 private:
  template <class T>
  T any() {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    const std::size_t style = below(8);
    for (std::uint8_t& byte : bytes)
      byte = static_cast<std::uint8_t>(style < 2 ? 0 - style : random_());
    return std::bit_cast<T>(bytes);
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Colour any_colour() { return static_cast<Colour>(below(9)); }

  template <class T, class Make>
  std::vector<T> many(Make make) {
    std::vector<T> values;
    std::generate_n(std::back_inserter(values), below(5), make);
    return values;
  }

  std::string any_text() {
    constexpr std::array pieces{"a",  "Z",  " ",  "<",   "&", "\"",   "'", "\n",
                                "\r", "\t", "%1", "]]>", "é", "日本", "😀"};
    std::string text;
    for (std::size_t left = below(30); left > 0; --left) text += pieces[below(pieces.size())];
    return text;
  }

  Point any_point(const std::string& prefix) {
    const Point point{any<std::int8_t>(), any<double>()};
    expected.back()[prefix + "x"] = std::to_string(point.x);
    expected.back()[prefix + "y"] = real_text(point.y);
    return point;
  }

  template <class Range, class Show>
  void expect_array(const std::string& name, const Range& values, Show show) {
    expected.back()[name + "Count"] = std::to_string(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      expected.back()[values.size() == 1 ? name : fmt::format("{}[{}]", name, i)] = show(values[i]);
    }
  }

  template <class Real>
  static std::string real_text(Real number) {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
  }

  static std::string colour_text(Colour colour) {
    return std::array{
        "red", "green", "2", "3", "4", "5", "6", "blue", "8"}[static_cast<std::size_t>(colour)];
  }

  static std::string bytes_text(std::span<const std::byte> bytes) {
    std::string text = bytes.empty() ? "" : "0x";
    for (const std::byte byte : bytes) text += fmt::format("{:02X}", std::to_integer<int>(byte));
    return text;
  }

  std::mt19937_64 random_{2026};
};

template <class Provider>
void expect_round_trip() {
  random_events events;
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Provider>();
  for (int i = 0; i < 300; ++i) {
    events.write_scalars<Provider>();
    events.write_sequences<Provider>();
  }
  ASSERT_TRUE(session.stop().ok());
  const auto found = decoded("t.etl", std::string{Provider::info.name});
  ASSERT_EQ(found.size(), events.expected.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_EQ(found[i].data, events.expected[i]) << "event " << i;
  EXPECT_EQ(found[1].rendering.at("Message"),
            events.expected[1]["last"] + " after " + events.expected[1]["view"]);
  expect_valid("t.etl");
}

TEST(FieldTypes, RandomValuesComeBackWithCountedStrings) { expect_round_trip<Counted>(); }
TEST(FieldTypes, RandomValuesComeBackWithTerminatedStrings) { expect_round_trip<Terminated>(); }

TEST(FieldTypes, ANullPointerIsEmptyAndATerminatedTextEndsAtItsFirstZero) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Terminated>();
  Sequences event{};
  event.view = {"ab\0cd", 5};
  event.last = 9;
  Terminated::write(event);
  session.stop();
  const field_texts fields = decoded("t.etl", "Terminated").at(0).data;
  EXPECT_EQ(fields.at("view"), "ab");
  EXPECT_EQ(fields.at("terminated"), "");
  EXPECT_EQ(fields.at("last"), "9");
}

TEST(FieldTypes, AnArrayOfCharactersKeepsWhatFollowsAZero) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Counted>();
  const std::array letters{'a', '\0', 'z'};
  EVTRACE_EVENT(Counted, info, "Letters", letters);
  session.stop();
  EXPECT_EQ(jq("select(.event == \"Letters\") | .fields.letters[2]",
               tool_output({"decode", "t.etl", "--format", "json"})),
            "z");
}

TEST(FieldTypes, TheEarliestAndLatestTimePointsKeepTheirValues) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Counted>();
  Scalars event{};
  for (const auto when : {std::chrono::system_clock::time_point::min(),
                          std::chrono::system_clock::time_point::max()}) {
    event.when = when;
    Counted::write(event);
  }
  session.stop();
  const auto events = decoded("t.etl", "Counted");
  // libc++ counts microseconds, and its ends lie beyond FILETIME's.
  constexpr bool beyond_filetime = std::chrono::system_clock::period::den < 1'000'000'000;
  EXPECT_EQ(events.at(0).data.at("when"),
            beyond_filetime ? "1601-01-01T00:00:00.000000000Z" : "1677-09-21T00:12:43.145224100Z");
  EXPECT_EQ(events.at(1).data.at("when"),
            beyond_filetime ? "30828-09-14T02:48:05.477580700Z" : "2262-04-11T23:47:16.854775800Z");
}

}  // namespace
