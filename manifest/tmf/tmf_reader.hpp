#pragma once

#include "manifest/tmf/wpp_format.hpp"

namespace evtrace::inline v1::decode {

struct tmf_content {
  std::vector<wpp_format> formats;
  std::vector<std::string> complaints;  ///< "origin:line: what is wrong". The rest is still read.
};

tmf_content parse_tmf(std::string_view text, const std::string& origin);

}  // namespace evtrace::inline v1::decode
