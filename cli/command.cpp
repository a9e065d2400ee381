#include "command.hpp"

#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "files.hpp"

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

void command_line::footer(const char* text) { app_.footer(text); }

void tell(std::string_view message) {
  static_cast<void>(std::fprintf(stderr, "evtrace: %s\n", printable(message).c_str()));
}

void print(std::string_view text) { write_all(STDOUT_FILENO, text, "standard output"); }

namespace {

int parse_and_run(const std::vector<command>& commands, const arguments& words) {
  CLI::App app{"Records and decodes event traces in the .etl format.", "evtrace"};
  app.set_version_flag("--version", "evtrace " EVTRACE_VERSION);
  app.footer(
      "Exit status: 0 success, 1 failure, 2 wrong usage, 3 the input was damaged and the rest was "
      "decoded.");
  std::function<int()> run;
  for (const command& next : commands) {
    const bool chosen = !words.empty() && words[0] == next.name;
    if (chosen && next.run_unparsed != nullptr)
      return next.run_unparsed({words.begin() + 1, words.end()});
    command_line line{*app.add_subcommand(next.name, next.summary)->footer("")};
    if (chosen) run = next.define(line);
  }
  app.require_subcommand(0, 1);
  try {
    app.parse(arguments{words.rbegin(), words.rend()});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& mistake) {
    if (!run) throw usage_error{"'" + words[0] + "' is not a command; see `evtrace --help`"};
    throw usage_error{std::string{mistake.what()} + "; see `evtrace " + words[0] + " --help`"};
  }
  if (run) return run();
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
