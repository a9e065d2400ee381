#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <type_traits>

// Field types that say how a value is shown.
namespace evtrace::inline v1 {

/// An integer shown in hexadecimal.
template <std::integral T>
struct hex {
  constexpr hex(T number = 0) : value{number} {}
  T value;
};

/// An IPv4 address, in the order in which it is written.
struct ipv4 {
  std::array<std::uint8_t, 4> bytes{};
};

/// An IPv6 address, in the order in which it is written.
struct ipv6 {
  std::array<std::uint8_t, 16> bytes{};
};

/// A port number, given in host byte order.
struct port {
  constexpr port(std::uint16_t number = 0) : value{number} {}
  std::uint16_t value;
};

/// Windows' SYSTEMTIME.
struct system_time {
  std::uint16_t year = 0;
  std::uint16_t month = 0;
  std::uint16_t weekday = 0;
  std::uint16_t day = 0;
  std::uint16_t hour = 0;
  std::uint16_t minute = 0;
  std::uint16_t second = 0;
  std::uint16_t millisecond = 0;
};

/// An address in the program's code.
struct code_pointer {
  constexpr code_pointer(const void* code = nullptr) : address{code} {}
  const void* address;
};

/// Whether a described enum is a set of bits. True by default where `a | b` gives the enum again.
template <class Enum>
inline constexpr bool is_flags = requires(Enum e) {
  { e | e } -> std::same_as<Enum>;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
