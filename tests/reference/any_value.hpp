#pragma once

#include <boost/mp11.hpp>
#include <evtrace/evtrace.hpp>

// Initialisers that turn into whatever type a generated struct's member has, so that round_trip.py
// needs to know none of the generator's names.

struct number {
  std::uint64_t value;

  template <class T>
  operator T() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(value);
    } else if constexpr (std::is_same_v<T, std::chrono::system_clock::time_point>) {
      return T{std::chrono::seconds{value}};
    } else if constexpr (std::is_same_v<T, evtrace::ipv4> || std::is_same_v<T, evtrace::ipv6>) {
      return T{{static_cast<std::uint8_t>(value)}};
    } else if constexpr (std::is_class_v<T>) {
      return T{static_cast<std::uint16_t>(value)};
    } else {
      return static_cast<T>(value);
    }
  }
};

/// A struct, or a span of elements. Spans are never freed.
template <class... Items>
auto several(Items... items) {
  return [=]<class T>(T* /*type*/) {
    if constexpr (std::is_aggregate_v<T>) {
      return T{items...};
    } else {
      using element = typename T::value_type;
      return T{*new std::array<element, sizeof...(Items)>{{items...}}};
    }
  };
}

template <class Make>
struct made {
  Make make;

  template <class T>
  operator T() const {
    return make(static_cast<T*>(nullptr));
  }
};

template <class Make>
made(Make) -> made<Make>;

template <class Provider, class... Events>
boost::mp11::mp_list<Events...> events_of(const evtrace::provider<Provider, Events...>&);

template <class Provider, std::size_t Index>
using nth_event = boost::mp11::mp_at_c<decltype(events_of(Provider{})), Index>;
