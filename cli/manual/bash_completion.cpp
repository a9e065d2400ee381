#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/model/levels.hpp"
#include "base/text.hpp"
#include "cli/manual/manual.hpp"

namespace evtrace::inline v1::cli {
namespace {

/// Where it offers nothing, bash offers files. A session's name is never expanded, only quoted.
constexpr std::string_view script = R"script(# Completion of evtrace for bash.
_evtrace() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local options='' choices='' takes_session='' name
  COMPREPLY=()
  [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *" -- "* ]] || return 0
  # bash makes three words of --format=text.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word != = ]] || word=''
  if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
    choices='{}--help --version'
  else
    case ${{COMP_WORDS[1]}} in
{}    esac
    case "${{COMP_WORDS[1]}} $previous" in
{}    esac
  fi
  [[ -n $choices || $word != -* ]] || choices=$options
  if [[ -n $choices ]]; then
    for name in $choices; do
      [[ $name != "$word"* ]] || COMPREPLY+=("$name")
    done
  elif [[ -n $takes_session ]] && ((COMP_CWORD == 2)); then
    while IFS= read -r name; do
      [[ $name != "$word"* ]] || COMPREPLY+=("$(printf %q "$name")")
    done < <("$1" list --json 2>/dev/null | sed -n 's/^[[]\?{{"name":"\([^"\\]*\)".*/\1/p')
  fi
}}
complete -o default -F _evtrace evtrace
)script";

/// Parted by spaces. Empty if the option takes any text.
std::string choices_of(const parameter& option) {
  std::string choices = option.placeholder;
  if (choices == "LEVEL") {
    choices.clear();
    for (const model::level_names& level : std::span{model::standard_levels}.subspan(1))
      choices += fmt::format("{} ", level.word);
    return std::string{trim(choices)};
  }
  if (choices.find('|') == std::string::npos || choices[0] < 'a') return {};
  std::ranges::replace(choices, '|', ' ');
  return choices;
}

}  // namespace

std::string bash_completion(const std::vector<command_group>& groups) {
  std::string names;
  std::string option_cases;
  std::string choice_cases;
  const auto add = [&](const command& subject) {
    std::string options;
    bool takes_session = false;
    for (const parameter& next : describe(subject).parameters) {
      takes_session = takes_session || next.placeholder == "SESSION";
      if (!next.is_option()) continue;
      for (const std::string& name : next.names) options += name + " ";
      const std::string choices = choices_of(next);
      if (choices.empty()) continue;
      choice_cases +=
          fmt::format("      '{} {}') choices='{}' ;;\n", subject.name, next.names.back(), choices);
    }
    option_cases += fmt::format("      {}) options='{}'{} ;;\n", subject.name, trim(options),
                                takes_session ? " takes_session=1" : "");
  };
  for (const command_group& group : groups) {
    for (const command& next : group.commands) {
      names.append(next.name).append(" ");
      if (next.define != nullptr) add(next);
    }
  }
  return fmt::format(script, names, option_cases, choice_cases);
}

}  // namespace evtrace::inline v1::cli
