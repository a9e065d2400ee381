#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

namespace evtrace::inline v1::cli {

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

void command_line::footer(const char* text) { app_.footer(text); }

namespace {

int run_one(const command& chosen, arguments words) {
  if (chosen.run_unparsed != nullptr) return chosen.run_unparsed(words);
  const std::string name = std::string{"evtrace "} + chosen.name;
  CLI::App app{chosen.summary, name};
  command_line line{app, words};
  const std::function<int()> run = chosen.define(line);
  try {
    app.parse(arguments{words.rbegin(), words.rend()});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ExtrasError&) {
    // CLI11's own message lists them backwards.
    throw usage_error{
        fmt::format("'{}' was not expected; see `{} --help`", app.remaining().at(0), name)};
  } catch (const CLI::ParseError& mistake) {
    throw usage_error{std::string{mistake.what()} + "; see `" + name + " --help`"};
  }
  return run();
}

int parse_and_run(const std::vector<command>& commands, arguments words) {
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  CLI::App app{"Records and decodes event traces in the .etl format.", "evtrace"};
  app.set_version_flag("--version", "evtrace " EVTRACE_VERSION);
  app.footer(
      "Exit status: 0 success, 1 failure, 2 wrong usage, 3 the input was damaged and the rest was "
      "decoded.");
  for (const command& next : commands) {
    if (!words.empty() && words[0] == next.name)
      return run_one(next, {words.begin() + 1, words.end()});
    app.add_subcommand(next.name, next.summary);
  }
  try {
    app.parse(arguments{words.rbegin(), words.rend()});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError&) {
    throw usage_error{"'" + words[0] + "' is not a command; see `evtrace --help`"};
  }
  std::cerr << app.help();
  return wrong_usage;
}

}  // namespace

int run_command_line(const std::vector<command>& commands, const arguments& words) {
  try {
    return parse_and_run(commands, words);
  } catch (const usage_error& mistake) {
    tell(mistake.what());
    return wrong_usage;
  } catch (const std::exception& cause) {
    tell(cause.what());
    return failure;
  }
}

}  // namespace evtrace::inline v1::cli
