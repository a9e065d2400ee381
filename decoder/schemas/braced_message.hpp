#pragma once

#include <evtrace/detail/statements/braces.hpp>

#include "base/model/model.hpp"

namespace evtrace::inline v1::decode {

struct braced_piece {
  std::string text;
  /// What follows the text. Its arguments are positions of fields, and its fill is the statement's.
  std::optional<detail::replacement> insert{};
};

/// Takes the format of an EVTRACE_FMT apart, once for all the events that use it.
std::vector<braced_piece> parse_braced_message(const model::statement& source);

}  // namespace evtrace::inline v1::decode
