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

struct Bench : evtrace::provider<Bench, Sample, Empty> {
  static constexpr evtrace::provider_info info{.name = "Bench"};
};
