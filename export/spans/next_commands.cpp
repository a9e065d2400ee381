#include "export/spans/next_commands.hpp"

#include <glob.h>

namespace evtrace::inline v1::exports {
namespace {

constexpr std::size_t most_named_files = 3;

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return detail::is_word(c) || c == '.' || c == '/' || c == '-';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : printable(text)) word += c == '\'' ? std::string{"'\\''"} : std::string{c};
  return word + "'";
}

/// What cannot be printed, or would be taken for an option, is left to a `*`.
std::string pattern_for(const analysis::span_kind& kind) {
  const std::string label = kind.label();
  std::string pattern;
  for (std::string_view rest = label; !rest.empty();) {
    const char32_t code = take_code_point(rest);
    const bool is_awkward =
        is_control(code) || code == replacement_character || (code == '-' && pattern.empty());
    append_code_point(pattern, is_awkward ? U'*' : code);
  }
  return shell_word(pattern);
}

/// For the shell, as for the files of a series.
std::string pattern_for_just(std::vector<std::string> files) {
  std::ranges::sort(files);
  const std::string stem{files.front().begin(),
                         std::ranges::mismatch(files.front(), files.back()).in1};
  glob_t found{};
  const bool is_exact =
      ::glob((stem + "*.etl").c_str(), 0, nullptr, &found) == 0 &&
      std::ranges::is_permutation(files, std::span{found.gl_pathv, found.gl_pathc},
                                  [](std::string_view a, std::string_view b) { return a == b; });
  ::globfree(&found);
  return is_exact ? shell_word(stem) + "*.etl" : "FILE...";
}

}  // namespace

next_commands::next_commands(const std::vector<std::string>& files,
                             const std::vector<std::string>& options) {
  for (const std::string& file : files) inputs_ += " " + shell_word(file);
  if (files.size() > most_named_files) inputs_ = " " + pattern_for_just(files);
  for (const std::string& word : options) inputs_ += " " + shell_word(word);
}

std::string next_commands::explain(const guid& activity) const {
  return explain_files() + " --activity " + to_string(activity);
}

std::string next_commands::explain(const analysis::span& found,
                                   const analysis::trace_clock& clock) const {
  if (found.has_own_activity || found.kind == nullptr) return explain(found.activity);
  // Of those that run at its last moment, so that an unfinished one is not hidden by a whole one.
  return fmt::format("{0} --slowest {1} --tid {2} --from {3} --to {3}", explain_files(),
                     pattern_for(*found.kind), found.thread.thread,
                     decode::utc_text(clock.at(found.time.end)));
}

std::string next_commands::decode(const analysis::span& found,
                                  const analysis::trace_clock& clock) const {
  const std::string command = "evtrace decode" + inputs_ + " --format text";
  if (found.activity != guid{} && !found.is_scope)
    return command + " --activity " + to_string(found.activity);
  return fmt::format("{} --tid {} --from {}{}", command, found.thread.thread,
                     decode::utc_text(clock.at(found.time.start)),
                     found.duration() ? " --to " + decode::utc_text(clock.at(found.time.end)) : "");
}

}  // namespace evtrace::inline v1::exports
