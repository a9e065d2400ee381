#pragma once

#include "manifest/model/findings.hpp"

namespace evtrace::inline v1::model {

inline constexpr std::size_t largest_manifest_mib = 64;

struct manifest {
  std::string origin;  ///< The file's name, for messages.
  std::vector<provider> providers;
  findings found;
  std::vector<place> line_starts;
  bool is_from_resources = false;  ///< Those hold no symbols, and have no lines to point to.

  /// "file:line:column".
  [[nodiscard]] std::string locate(place at) const;
};

/// Throws only if the text is not XML or holds no provider. Other mistakes are in `found`.
manifest parse_manifest(std::string_view bytes, std::string origin);

}  // namespace evtrace::inline v1::model
