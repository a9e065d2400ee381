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

// The events RequestStart and RequestStop.
struct Request {
  static constexpr evtrace::span_info info{
      .id = 1, .keywords = requests, .message = "{method} {path}"};
  Method method;
  std::string_view path;
  Peer peer;
  struct result {
    std::uint16_t status;
  };
};
BOOST_DESCRIBE_STRUCT(Request, (), (method, path, peer))
BOOST_DESCRIBE_STRUCT(Request::result, (), (status))

struct Load {
  static constexpr evtrace::span_info info{
      .id = 3, .level = evtrace::level::verbose, .keywords = storage};
  std::string_view key;
};
BOOST_DESCRIBE_STRUCT(Load, (), (key))

struct Server : evtrace::provider<Server, Request, Load> {
  static constexpr evtrace::provider_info info{.name = "Example-Server"};
};
