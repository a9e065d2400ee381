// Writes events with random values of every field type.
// Usage: random_fields SEED COUNT

#include <cstring>
#include <random>

#include "every_type.hpp"
#include "library_types.hpp"

namespace {

class random_values {
 public:
  explicit random_values(std::uint64_t seed) : random_{seed} {}

  /// Often all zeros or all ones, so that values repeat and reach their limits.
  template <class T>
  T bits() {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    const std::size_t style = below(6);
    for (std::uint8_t& byte : bytes)
      byte = static_cast<std::uint8_t>(style < 2 ? 0 - style : random_());
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    return value;
  }

  std::string text() {
    constexpr auto pieces =
        std::to_array({"a", "\"", "\\", "\n", "\xC3\xA9", "\xFF", "\xF0\x9F\x98\x80", "\x01"});
    std::string made;
    for (std::size_t left = below(20) == 0 ? 400 : below(4); left != 0; --left)
      made += pieces[below(pieces.size())];
    return made;
  }

  template <class T>
  std::optional<T> perhaps(T value) {
    return below(2) == 0 ? std::optional{std::move(value)} : std::nullopt;
  }

  /// Compilers evaluate arguments in different orders, so the count is drawn in here.
  template <class T>
  std::vector<T> repeated(T value, std::size_t limit) {
    return std::vector<T>(below(limit), value);
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

 private:
  std::mt19937_64 random_;
};

void write_scalars(random_values& random) {
  Scalars event{};
  boost::mp11::mp_for_each<boost::describe::describe_members<Scalars, boost::describe::mod_public>>(
      [&](auto member) {
        using type = std::remove_reference_t<decltype(event.*member.pointer)>;
        if constexpr (std::is_same_v<type, bool>) {
          event.*member.pointer = random.below(2) == 0;
        } else if constexpr (std::is_same_v<type, std::chrono::system_clock::time_point>) {
          // The clock of libc++ has no finer unit.
          event.*member.pointer =
              type{std::chrono::microseconds{random.bits<std::int64_t>() / 1000}};
        } else {
          event.*member.pointer = random.bits<type>();
        }
      });
  Counted::write(event);
}

void write_sequences(random_values& random) {
  const std::string text = random.text();
  const std::u8string utf8{text.begin(), text.end()};
  const auto unit = random.bits<char16_t>();
  const std::u16string utf16(random.below(3), unit);
  const std::vector<std::int32_t> numbers = random.repeated(random.bits<std::int32_t>(), 4);
  Sequences event{};
  event.view = event.shape.label = text;
  event.owned = random.text();
  event.terminated = text.c_str();
  event.utf8 = utf8;
  event.utf16 = utf16;
  event.bytes = std::as_bytes(std::span{text});
  event.span = numbers;
  event.array = {random.bits<std::uint64_t>(), 1};
  event.colours = random.repeated(random.bits<Colour>(), 3);
  event.flags.resize(random.below(3), true);
  event.texts.resize(random.below(3), text);
  event.points = random.repeated(Point{random.bits<std::int8_t>(), random.bits<double>()}, 3);
  event.last = random.bits<std::int32_t>();
  Counted::write(event);
}

void write_library_types(random_values& random) {
  const library::Point point{random.bits<std::int16_t>(), random.perhaps<std::int16_t>(2)};
  const std::array<library::Value, 4> values{std::monostate{}, random.bits<int>(), random.text(),
                                             point};
  library::Types::write(library::Choices{random.perhaps(random.bits<int>()),
                                         random.perhaps(random.text()),
                                         random.perhaps(std::vector{point}),
                                         values[random.below(4)],
                                         std::nullopt,
                                         {random.perhaps(1), random.perhaps(2)},
                                         {random.perhaps(point), values[random.below(4)]},
                                         random.bits<std::uint8_t>()});
  library::Others others{};
  others.pair = {random.bits<int>(), random.text()};
  const int mapped = random.bits<int>();
  others.map[random.text()] = {mapped};
  std::string path = random.text();
  std::erase(path, '\xFF');  // Windows converts a path, which throws for what is not UTF-8.
  others.path = std::u8string{path.begin(), path.end()};
  library::Types::write(others);
  library::Times times{};
  times.took = std::chrono::microseconds{random.bits<std::int32_t>()};
  times.limit = random.perhaps(std::chrono::seconds{3});
  library::Types::write(times);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  random_values random{std::stoul(argv[1])};
  for (unsigned long left = std::stoul(argv[2]); left != 0; --left) {
    EVTRACE_SPAN(Counted, info, "Round");
    write_scalars(random);
    write_sequences(random);
    write_library_types(random);
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
