#include "cli/windows/windows_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace evtrace::inline v1::cli {

windows_arguments::windows_arguments(std::string_view tool, const arguments& words,
                                     std::span<const windows_flag> known) {
  const auto is_flag = [](const std::string& word) { return word.size() > 1 && word[0] == '-'; };
  for (auto word = words.begin(); word != words.end();) {
    const std::string& spelt = *word++;
    if (!is_flag(spelt)) {
      positional.push_back(spelt);
      continue;
    }
    const auto flag = std::ranges::find_if(known, [&](const windows_flag& candidate) {
      return equal_ignoring_case(candidate.name, spelt);
    });
    if (flag == known.end())
      throw usage_error{
          fmt::format("{}: {} is not supported; see `evtrace {} --help`", tool, spelt, tool)};
    arguments& taken = flags[std::string{flag->name}].emplace_back();
    while (taken.size() < flag->most && word != words.end() && !is_flag(*word))
      taken.push_back(*word++);
    if (taken.size() < flag->fewest)
      throw usage_error{fmt::format("{}: {} needs a value", tool, spelt)};
  }
}

std::string windows_arguments::value(const std::string& flag, const std::string& otherwise) const {
  return has(flag) && !flags.at(flag).back().empty() ? flags.at(flag).back().back() : otherwise;
}

arguments windows_arguments::values(const std::string& flag) const {
  arguments all;
  if (!has(flag)) return all;
  for (const arguments& use : flags.at(flag)) all.insert(all.end(), use.begin(), use.end());
  return all;
}

bool asks_for_help(const arguments& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word == "--help" || word == "-h" || word == "-?" || word == "/?";
  });
}

}  // namespace evtrace::inline v1::cli
