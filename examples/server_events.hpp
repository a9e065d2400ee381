#pragma once

#include <evtrace/evtrace.hpp>

inline constexpr evtrace::keyword requests{"Requests", 0x1};
inline constexpr evtrace::keyword storage{"Storage", 0x2};

enum class Method : std::uint8_t { get, put };
BOOST_DESCRIBE_ENUM(Method, get, put)

struct Peer {
  evtrace::ipv4 address;
  evtrace::port port;
};
BOOST_DESCRIBE_STRUCT(Peer, (), (address, port))

// The names make a pair: one task "Request", with the opcodes Start and Stop.
struct RequestStart {
  static constexpr evtrace::event_info info{
      .id = 1, .keywords = requests, .message = "{method} {path}"};
  Method method;
  std::string_view path;
  Peer peer;
};
BOOST_DESCRIBE_STRUCT(RequestStart, (), (method, path, peer))

struct RequestStop {
  static constexpr evtrace::event_info info{.id = 2, .keywords = requests};
  std::uint16_t status;
};
BOOST_DESCRIBE_STRUCT(RequestStop, (), (status))

struct LoadStart {
  static constexpr evtrace::event_info info{
      .id = 3, .level = evtrace::level::verbose, .keywords = storage};
  std::string_view key;
};
BOOST_DESCRIBE_STRUCT(LoadStart, (), (key))

struct LoadStop {
  static constexpr evtrace::event_info info{
      .id = 4, .level = evtrace::level::verbose, .keywords = storage};
  std::size_t bytes;
};
BOOST_DESCRIBE_STRUCT(LoadStop, (), (bytes))

struct Server : evtrace::provider<Server, RequestStart, RequestStop, LoadStart, LoadStop> {
  static constexpr evtrace::provider_info info{.name = "Example-Server"};
};
