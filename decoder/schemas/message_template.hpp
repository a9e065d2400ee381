#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace evtrace::inline v1::decode {

/// Text with inserts, taken apart once for all the events that use it.
struct message_template {
  static constexpr std::size_t max_inserts = 256;
  static constexpr std::size_t no_field = SIZE_MAX;

  struct piece {
    std::string text;
    std::size_t field = no_field;  ///< The top-level field that follows the text.
  };

  message_template() = default;

  /// In FormatMessage's syntax. With `escapes` off only %1 to %99 are special, as in UserData.
  /// An insert without a field stays as it is written.
  message_template(std::string_view text, std::size_t field_count, bool escapes);

  [[nodiscard]] bool empty() const { return pieces.empty(); }
  [[nodiscard]] bool mentions(std::size_t field) const;

  std::vector<piece> pieces;
};

}  // namespace evtrace::inline v1::decode
