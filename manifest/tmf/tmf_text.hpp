#pragma once

#include <string>

// How a .tmf file of evtrace's keeps a text on one line.
namespace evtrace::inline v1::model {

inline constexpr std::string_view tmf_escaped = "%\n\r\t";
inline constexpr std::string_view tmf_escapes = "%nrt";

inline void append_tmf_literal(std::string& to, std::string_view text) {
  for (const char c : text) {
    const std::size_t which = tmf_escaped.find(c);
    to += which == std::string_view::npos ? std::string{c} : std::string{'%', tmf_escapes[which]};
  }
}

inline std::string from_tmf_literal(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t which = text[at] == '%' && at + 1 < text.size()
                                  ? tmf_escapes.find(text[at + 1])
                                  : std::string_view::npos;
    plain += which == std::string_view::npos ? text[at] : tmf_escaped[which];
    if (which != std::string_view::npos) ++at;
  }
  return plain;
}

/// The comments that follow the entry of an EVTRACE_FMT: its format in quotes, and its arguments as
/// schema bytes in hexadecimal.
inline constexpr std::string_view tmf_format_comment = "// EVTRACE_FORMAT=";
inline constexpr std::string_view tmf_fields_comment = "// EVTRACE_FIELDS=";

}  // namespace evtrace::inline v1::model
