#pragma once

#include <cstdio>

#include "support/text.hpp"

namespace evtrace::inline v1 {

/// One line on standard error.
inline void tell(std::string_view message) {
  static_cast<void>(std::fprintf(stderr, "evtrace: %s\n", printable(message).c_str()));
}

}  // namespace evtrace::inline v1
