#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <sstream>

#include "cli/windows/windows_flags.hpp"
#include "support/files.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::cli {

namespace {

bool ends_in_quotation(std::string_view text) {
  char open = 0;
  for (const char c : text) {
    if (open == 0 && (c == '"' || c == '\''))
      open = c;
    else if (c == open)
      open = 0;
  }
  return open != 0;
}

}  // namespace

void command_line::flag(const char* names, bool& target, const char* help) {
  app_.add_flag(names, target, help);
}

void command_line::value(const char* names, const char* placeholder, std::string& target,
                         const char* help, need presence) {
  app_.add_option(names, target, help)
      ->type_name(placeholder)
      ->required(presence == need::required);
}

void command_line::values(const char* names, const char* placeholder, arguments& target,
                          const char* help, need presence) {
  CLI::Option* const option = app_.add_option(names, target, help)
                                  ->type_name(placeholder)
                                  ->required(presence == need::required);
  // One value for each use, or it would swallow the positional arguments after it.
  if (option->nonpositional()) option->allow_extra_args(false);
}

void command_line::verbatim_tail(const char* name, arguments& target, const char* help) {
  // Kept from CLI11, which would take a word such as "[a,b]" apart as a list.
  const auto dashes = std::ranges::find(words_, "--");
  if (dashes == words_.end()) return values(name, "", target, help);
  target.assign(dashes + 1, words_.end());
  words_.erase(dashes, words_.end());
}

void command_line::word_list(const char* names, const char* placeholder, arguments& target,
                             const char* help) {
  app_.add_option(names, target, help)->type_name(placeholder);
}

void command_line::config_file() {
  value("--config", "FILE", config_path_,
        "Take the options that are not given here from lines such as: ring = \"64M\"");
}

void command_line::note(const char* text) { app_.footer(text); }

// CLI11 is given one setting at a time, since it would not say on which line a mistake is.
void command_line::read_config_file() {
  if (config_path_.empty()) return;
  const std::string text = read_text_file(config_path_, 1);
  std::string entry;
  std::string place;
  for (const auto& [number, line] : numbered_lines(text)) {
    const std::string_view content = trim(line);
    if (content.empty() || content[0] == '#' || content[0] == ';') continue;
    if (entry.empty()) place = fmt::format("{}:{}: ", config_path_, number);
    const std::string_view before_comment = trim(content.substr(0, content.find('#')));
    if (before_comment.find("\u00A0") != std::string_view::npos)
      throw usage_error{place + "holds a no-break space, as pasted text may; type a plain one"};
    if (ends_in_quotation(before_comment))
      throw usage_error{place + "a quotation is not closed, or holds a '#'"};
    if (!entry.empty() && !entry.ends_with('[') && !entry.ends_with(',') &&
        before_comment.find_first_of("],") != 0)
      throw usage_error{place + "put commas between the values of the list, and close it with ']'"};
    entry += before_comment;
    if (std::ranges::count(entry, '[') <= std::ranges::count(entry, ']'))
      take_setting(std::exchange(entry, {}), place);
  }
  if (!entry.empty()) throw usage_error{place + "the list is not closed with ']'"};
}

void command_line::take_setting(const std::string& entry, const std::string& place) {
  if (entry.starts_with('['))
    throw usage_error{place + "the file has no sections; give only lines of NAME = VALUE"};
  std::istringstream input{entry};
  const std::vector<CLI::ConfigItem> items = CLI::ConfigTOML{}.from_config(input);
  std::string name = "--" + CLI::detail::to_lower(items.empty() ? entry : items[0].fullname());
  std::ranges::replace(name, '_', '-');
  CLI::Option* const option = items.empty() || name == "--config" || name == "--help"
                                  ? nullptr
                                  : app_.get_option_no_throw(name);
  if (option == nullptr)
    throw usage_error{
        fmt::format("{}'{}' is no setting; write a long option of `{} --help` without its dashes, "
                    "then = and its value",
                    place, name.substr(2), app_.get_name())};
  if (option->count() != 0 && !places_.contains(name)) return;
  const std::size_t equals = entry.find('=');
  const std::string_view value =
      equals != std::string::npos ? trim(std::string_view{entry}.substr(equals + 1)) : "";
  if (value.empty() && (equals != std::string::npos || option->get_expected_min() != 0))
    throw usage_error{place + name + " has no value"};
  if (items[0].inputs.size() > 1 && !value.starts_with('['))
    throw usage_error{place +
                      "put a value with spaces or commas in quotes, and several values in [ ]"};
  places_[name] = place;
  for (const std::string& letter : option->get_snames()) places_["-" + letter] = place;
  try {
    for (const std::string& given : items[0].inputs) {
      if (!given.empty()) option->add_result(given);
    }
    if (option->count() != 0) option->run_callback();
  } catch (const CLI::ParseError& mistake) {
    if (option->get_expected_min() == 0)
      throw usage_error{fmt::format("{}{} is true or false, and not {}", place, name, value)};
    throw usage_error{place + mistake.what()};
  }
}

std::string command_line::located(const std::string& complaint) const {
  const auto found = places_.find(complaint.substr(0, complaint.find_first_of(": ")));
  return found != places_.end() ? found->second + complaint : complaint;
}

namespace {

int run_one(const command& chosen, arguments words) {
  const std::string example = "Example: " + chosen.example();
  if (chosen.run_unparsed != nullptr) {
    if (!words.empty() && !asks_for_help(words)) return chosen.run_unparsed(words);
    print(fmt::format("{}\n{}\n", chosen.usage(), example));
    return words.empty() ? wrong_usage : success;
  }
  const std::string name = std::string{"evtrace "} + chosen.name;
  CLI::App app{chosen.summary, name};
  command_line line{app, words};
  const std::function<int()> run = chosen.define(line);
  app.footer(std::string{trim(app.get_footer())});
  try {
    app.parse(arguments{words.rbegin(), words.rend()});
  } catch (const CLI::Success&) {
    // Not in the footer, which newer releases of CLI11 wrap: the example must be one line to copy.
    print(fmt::format("{}{}\n", app.help(), example));
    return success;
  } catch (const CLI::ExtrasError&) {
    // CLI11's own message lists them backwards.
    throw usage_error{
        fmt::format("'{}' was not expected; see `{} --help`", app.remaining().at(0), name)};
  } catch (const CLI::ParseError& mistake) {
    throw usage_error{std::string{mistake.what()} + "; see `" + name + " --help`"};
  }
  line.read_config_file();
  try {
    return run();
  } catch (const usage_error& mistake) {
    throw usage_error{line.located(mistake.what())};
  }
}

int parse_and_run(const std::vector<command_group>& groups, arguments words) {
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  CLI::App app{program_summary, "evtrace"};
  app.set_version_flag("--version", "evtrace " EVTRACE_VERSION);
  app.footer(fmt::format(
      "`evtrace COMMAND --help` has a command's options, and an example.\nExit status: {}",
      exit_statuses));
  arguments names;
  for (const command_group& group : groups) {
    for (const command& next : group.commands) {
      if (!words.empty() && words[0] == next.name)
        return run_one(next, {words.begin() + 1, words.end()});
      app.add_subcommand(next.name, next.summary)->group(group.title);
      names.emplace_back(next.name);
    }
  }
  try {
    app.parse(arguments{words.rbegin(), words.rend()});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError&) {
    throw usage_error{fmt::format(
        "'{}' is not a command; {}; see `evtrace --help`", words[0],
        words[0].starts_with('-') ? "options follow the command" : nearest_names(words[0], names))};
  }
  std::cerr << app.help();
  return wrong_usage;
}

}  // namespace

command_description describe(const command& subject) {
  CLI::App app;
  arguments none;
  command_line line{app, none};
  const std::function<int()> holds_the_targets = subject.define(line);
  command_description found{.parameters = {}, .note = std::string{trim(app.get_footer())}};
  for (const CLI::Option* option : app.get_options()) {
    arguments names;
    for (const std::string& letter : option->get_snames()) names.push_back("-" + letter);
    for (const std::string& word : option->get_lnames()) names.push_back("--" + word);
    if (names.empty()) names.push_back(option->get_name());
    const bool is_flag = option->get_expected_min() == 0;
    found.parameters.push_back({names, is_flag ? "" : option->get_type_name(),
                                option->get_description(), option->get_required(),
                                option->get_expected_max() > 1});
  }
  return found;
}

int run_command_line(const std::vector<command_group>& groups, const arguments& words) {
  try {
    return parse_and_run(groups, words);
  } catch (const usage_error& mistake) {
    tell(mistake.what());
    return wrong_usage;
  } catch (const std::exception& cause) {
    tell(cause.what());
    return failure;
  }
}

}  // namespace evtrace::inline v1::cli
