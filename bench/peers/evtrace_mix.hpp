#pragma once

#include <evtrace/evtrace.hpp>

#include "requests.hpp"

struct Served {
  static constexpr evtrace::event_info info{.id = 7};
  std::int32_t status;
};
BOOST_DESCRIBE_STRUCT(Served, (), (status))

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

inline void trace_request(const bench::request& served) {
  const auto request = Mix::start(Request{served.client, served.path});
  {
    const auto lookup = Mix::start(Lookup{served.key});
    EVTRACE_LOG(Mix, info, "found %d rows for %s", served.rows, served.key);
  }
  {
    const auto reply = Mix::start(Reply{served.bytes});
  }
  Mix::write(Served{served.status});
}

inline void trace_in_one_line(const bench::request& served) {
  const auto& [path, key, client, rows, bytes, status] = served;
  EVTRACE_SPAN(Mix, info, "Request", client, path);
  {
    EVTRACE_SPAN(Mix, info, "Lookup", key);
    EVTRACE_FMT(Mix, info, "found {} rows for {}", rows, key);
  }
  {
    EVTRACE_SPAN(Mix, info, "Reply", bytes);
  }
  EVTRACE_EVENT(Mix, info, "Served", status);
}
