#pragma once

#include <evtrace/evtrace.hpp>

#include "requests.hpp"

struct Served {
  static constexpr evtrace::event_info info{.id = 7};
  std::int32_t status;
};
BOOST_DESCRIBE_STRUCT(Served, (), (status))

#if __has_include(<evtrace/span.hpp>)

struct Request {
  static constexpr evtrace::span_info info{.id = 1};
  std::int32_t client;
  std::string_view path;
};
BOOST_DESCRIBE_STRUCT(Request, (), (client, path))

struct Lookup {
  static constexpr evtrace::span_info info{.id = 3};
  std::string_view key;
};
BOOST_DESCRIBE_STRUCT(Lookup, (), (key))

struct Reply {
  static constexpr evtrace::span_info info{.id = 5};
  std::int32_t bytes;
};
BOOST_DESCRIBE_STRUCT(Reply, (), (bytes))

struct Mix : evtrace::provider<Mix, Request, Lookup, Reply, Served> {
  static constexpr evtrace::provider_info info{.name = "Mix"};
};

#define BENCH_SPAN(Name, ...) const auto span_of_##Name = Mix::start(Name{__VA_ARGS__})

#else

// Release 1.0.0 has no spans. These are the same records, written as its users did.
struct RequestStart {
  static constexpr evtrace::event_info info{.id = 1};
  std::int32_t client;
  std::string_view path;
};
BOOST_DESCRIBE_STRUCT(RequestStart, (), (client, path))

struct LookupStart {
  static constexpr evtrace::event_info info{.id = 3};
  std::string_view key;
};
BOOST_DESCRIBE_STRUCT(LookupStart, (), (key))

struct ReplyStart {
  static constexpr evtrace::event_info info{.id = 5};
  std::int32_t bytes;
};
BOOST_DESCRIBE_STRUCT(ReplyStart, (), (bytes))

struct RequestStop {
  static constexpr evtrace::event_info info{.id = 2};
};
struct LookupStop {
  static constexpr evtrace::event_info info{.id = 4};
};
struct ReplyStop {
  static constexpr evtrace::event_info info{.id = 6};
};

struct Mix : evtrace::provider<Mix, RequestStart, RequestStop, LookupStart, LookupStop, ReplyStart,
                               ReplyStop, Served> {
  static constexpr evtrace::provider_info info{.name = "Mix"};
};

template <class Stop>
struct span_by_hand {
  explicit span_by_hand(const auto& start) {
    scope.parent() != evtrace::guid{} ? Mix::write(start, scope.parent()) : Mix::write(start);
  }
  ~span_by_hand() { Mix::write(Stop{}); }

  evtrace::activity_scope scope;
};

#define BENCH_SPAN(Name, ...)                     \
  const span_by_hand<Name##Stop> span_of_##Name { \
    Name##Start { __VA_ARGS__ }                   \
  }

#endif

inline void trace_request(const bench::request& served) {
  BENCH_SPAN(Request, served.client, served.path);
  {
    BENCH_SPAN(Lookup, served.key);
    EVTRACE_LOG(Mix, info, "found %d rows for %s", served.rows, served.key);
  }
  {
    BENCH_SPAN(Reply, served.bytes);
  }
  Mix::write(Served{served.status});
}
