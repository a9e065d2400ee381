#pragma once

#include <array>
#include <csignal>

namespace evtrace::inline v1::collect {

/// Those by which people and service managers ask a process to end.
inline constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

inline void handle_stop_signals(void (*handler)(int)) {
  for (const int number : stop_signals) static_cast<void>(std::signal(number, handler));
}

}  // namespace evtrace::inline v1::collect
