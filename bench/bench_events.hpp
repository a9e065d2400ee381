#pragma once

#include <evtrace/evtrace.hpp>

struct Sample {
  static constexpr evtrace::event_info info{.id = 1, .message = "{0} {1} {2}"};
  std::int32_t first;
  std::int32_t second;
  std::string_view text;
};
BOOST_DESCRIBE_STRUCT(Sample, (), (first, second, text))

struct Empty {
  static constexpr evtrace::event_info info{.id = 2};
};

struct Work {
  static constexpr evtrace::span_info info{.id = 3};
  std::int32_t first;
  std::int32_t second;
  std::string_view text;
  struct result {
    std::int32_t status;
  };
};
BOOST_DESCRIBE_STRUCT(Work, (), (first, second, text))
BOOST_DESCRIBE_STRUCT(Work::result, (), (status))

/// Holds what the Stop of Work does.
struct Status {
  static constexpr evtrace::event_info info{.id = 5};
  std::int32_t status;
};
BOOST_DESCRIBE_STRUCT(Status, (), (status))

struct Bench : evtrace::provider<Bench, Sample, Empty, Work, Status> {
  static constexpr evtrace::provider_info info{.name = "Bench"};
};
