#pragma once

#include <evtrace/evtrace.hpp>

namespace spans {

struct Get {
  static constexpr evtrace::span_info info{.id = 1, .message = "get {key}"};
  std::string_view key;
  struct result {
    std::int32_t status;
  };
};
BOOST_DESCRIBE_STRUCT(Get, (), (key))
BOOST_DESCRIBE_STRUCT(Get::result, (), (status))

struct Step {
  static constexpr evtrace::span_info info{.id = 3, .level = evtrace::level::verbose};
};

struct Note {
  static constexpr evtrace::event_info info{.id = 5};
  std::int64_t number;
};
BOOST_DESCRIBE_STRUCT(Note, (), (number))

struct Db : evtrace::provider<Db, Get, Step, Note> {
  static constexpr evtrace::provider_info info{.name = "Db"};
};

inline constexpr const char* foreign_trace = "4bf92f3577b34da6a3ce929d0e0e4736";
inline constexpr const char* foreign_header =
    "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

}  // namespace spans
