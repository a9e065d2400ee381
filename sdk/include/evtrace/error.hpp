#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <stdexcept>

namespace evtrace::inline v1 {

/// What the manifest, decoder and watch libraries throw. The message names the place and cause.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
