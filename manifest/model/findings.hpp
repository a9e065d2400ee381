#pragma once

#include <fmt/format.h>

#include "base/model/model.hpp"

namespace evtrace::inline v1::model {

struct finding {
  place at = 0;
  bool is_error = false;
  std::string text;
};

/// The mistakes in a manifest. Readers carry on past them, and leave it to the caller what is
/// fatal.
struct findings {
  std::vector<finding> all;

  template <class... Args>
  void error(place at, fmt::format_string<Args...> format, Args&&... args) {
    all.push_back({at, true, fmt::format(format, std::forward<Args>(args)...)});
  }

  template <class... Args>
  void warning(place at, fmt::format_string<Args...> format, Args&&... args) {
    all.push_back({at, false, fmt::format(format, std::forward<Args>(args)...)});
  }
};

}  // namespace evtrace::inline v1::model
