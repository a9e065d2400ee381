#pragma once

#include <stdexcept>

namespace evtrace::inline v1 {

/// What the manifest and decoder libraries throw. The message names the file, place and cause.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace evtrace::inline v1
