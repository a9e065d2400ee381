#pragma once

#include "base/model/model.hpp"

namespace evtrace::inline v1::model {

struct tmf_content {
  std::vector<provider> statements;     ///< A provider for each, with that one event.
  std::vector<std::string> complaints;  ///< "origin:line: what is wrong". The rest is still read.
};

tmf_content parse_tmf(std::string_view text, const std::string& origin);

}  // namespace evtrace::inline v1::model
