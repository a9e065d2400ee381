#pragma once

#include "base/text.hpp"
#include "base/unique_names.hpp"

// The only ways by which a manifest's text enters generated code.
namespace evtrace::inline v1::codegen {

/// An identifier that is no keyword, reserved name or usual macro. docs/manifests.md gives the
/// rule.
std::string safe_name(std::string_view text);

/// A string literal, with its quotes.
std::string cpp_literal(std::string_view bytes);

/// A literal for each line of the bytes, each on a new line.
std::string literal_lines(std::string_view bytes, std::size_t indent);

/// Fit for one line of a // comment.
std::string comment_text(std::string_view text);

/// Safe names that differ within one scope.
class cpp_scope {
 public:
  cpp_scope(std::initializer_list<std::string> taken = {}) {
    for (const std::string& name : taken) names_.take(name);
  }

  std::string take(std::string_view text) { return names_.take(safe_name(text)); }

 private:
  unique_names names_;
};

}  // namespace evtrace::inline v1::codegen
