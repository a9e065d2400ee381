#pragma once

#include <evtrace/evtrace.hpp>

inline constexpr evtrace::keyword first_keyword{"First", 0x1};
inline constexpr evtrace::keyword second_keyword{"Second", 0x2};

/// The text follows from the number, so that a torn event shows.
struct Numbered {
  static constexpr evtrace::event_info info{.id = 1};
  std::uint32_t writer;
  std::uint64_t number;
  std::string_view text;
};
BOOST_DESCRIBE_STRUCT(Numbered, (), (writer, number, text))

struct Between {
  static constexpr evtrace::event_info info{.id = 2, .message = "<{text}>"};
  std::int32_t before;
  std::string_view text;
  std::int32_t after;
};
BOOST_DESCRIBE_STRUCT(Between, (), (before, text, after))

struct FirstInfo {
  static constexpr evtrace::event_info info{.id = 3, .keywords = first_keyword};
};
struct SecondVerbose {
  static constexpr evtrace::event_info info{
      .id = 4, .level = evtrace::level::verbose, .keywords = second_keyword};
};
struct BothError {
  static constexpr evtrace::event_info info{
      .id = 5, .level = evtrace::level::error, .keywords = first_keyword | second_keyword};
};

struct Tests : evtrace::provider<Tests, Numbered, Between, FirstInfo, SecondVerbose, BothError> {
  static constexpr evtrace::provider_info info{.name = "Tests"};
};

inline std::string_view text_for(std::uint64_t number) {
  return std::string_view{"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"}.substr(
      number % 23, number % 37);
}

inline void write_numbered(std::uint32_t writer, std::uint64_t count, std::uint64_t first = 0) {
  for (std::uint64_t number = first; number < first + count; ++number)
    Tests::write(Numbered{writer, number, text_for(number)});
}

inline void write_one_of_each_keyword() {
  Tests::write(FirstInfo{});
  Tests::write(SecondVerbose{});
  Tests::write(BothError{});
}
