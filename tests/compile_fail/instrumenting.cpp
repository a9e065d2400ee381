// Compiles as it stands. Each STATEMENT or INFO must fail the build with the words that
// CMakeLists.txt gives it.

#include <evtrace/evtrace.hpp>

#ifndef INFO
#define INFO .id = 2
#endif
#ifndef STATEMENT
#define STATEMENT const auto span = Mine::start(Span{})
#endif

struct Event {
  static constexpr evtrace::event_info info{.id = 1};
};

struct Span {
  static constexpr evtrace::span_info info{INFO};
};

struct Foreign {
  static constexpr evtrace::span_info info{.id = 9};
};

struct Opaque {
  int inside;
};

struct Throwing {};

template <>
struct evtrace::field_traits<Throwing> {
  static int convert(const Throwing& /*value*/) { return 0; }
};

struct Mine : evtrace::provider<Mine, Event, Span> {
  static constexpr evtrace::provider_info info{.name = "Mine"};
};

template <class... Pack>
void write_one([[maybe_unused]] const char* text, [[maybe_unused]] Opaque opaque,
               [[maybe_unused]] Pack... pack) {
  STATEMENT;
}

template void write_one(const char*, Opaque, int, int);
