#pragma once

#include "base/model/model.hpp"

namespace evtrace::inline v1::decode {

struct statement_piece {
  static constexpr std::size_t no_insert = 0;

  std::string text;
  std::size_t insert = no_insert;  ///< The number after '%', which follows the text.
  std::string conversion{};        ///< What stood between the '!'s.
};

/// Takes a message in WPP's syntax apart, once for all the events that use it.
std::vector<statement_piece> parse_statement_message(const model::statement& source,
                                                     std::string_view text);

}  // namespace evtrace::inline v1::decode
