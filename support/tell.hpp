#pragma once

#include <cstdio>
#include <functional>

#include "base/text.hpp"

namespace evtrace::inline v1 {

/// Takes a line for the user.
using teller = std::function<void(const std::string&)>;

/// One line on standard error.
inline void tell(std::string_view message) {
  static_cast<void>(std::fprintf(stderr, "evtrace: %s\n", printable(message).c_str()));
}

}  // namespace evtrace::inline v1
