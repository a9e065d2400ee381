#pragma once

#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::decode {

struct diagnostics {
  etl::damage_handler damage;                       ///< Part of a trace could not be read.
  std::function<void(const std::string&)> warning;  ///< All was read, but perhaps not as meant.
};

}  // namespace evtrace::inline v1::decode
