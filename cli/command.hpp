#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/terminal.hpp"

namespace CLI {
class App;
}

namespace evtrace::inline v1::cli {

enum exit_status : std::uint8_t { success = 0, failure = 1, wrong_usage = 2, damaged_input = 3 };

/// An argument that parses, but makes no sense.
class usage_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using arguments = std::vector<std::string>;

enum class need : bool { optional, required };

/// A command's arguments, as CLI11 is told of them. Only command.cpp includes that large header.
/// `names` is "-o,--output" for an option and "FILE" for a positional argument.
class command_line {
 public:
  command_line(CLI::App& app, arguments& words) : app_{app}, words_{words} {}

  void flag(const char* names, bool& target, const char* help);
  void value(const char* names, const char* placeholder, std::string& target, const char* help,
             need presence = need::optional);
  void values(const char* names, const char* placeholder, arguments& target, const char* help,
              need presence = need::optional);
  /// All that follows "--", or without that the positional arguments.
  void verbatim_tail(const char* name, arguments& target, const char* help);
  void footer(const char* text);

 private:
  CLI::App& app_;
  arguments& words_;
};

/// Declares its arguments, and returns what runs once they are parsed.
using command_definition = std::function<int()> (*)(command_line&);

struct command {
  const char* name;
  const char* summary;
  command_definition define = nullptr;
  /// For those that take a Windows tool's spellings.
  int (*run_unparsed)(const arguments&) = nullptr;
};

int run_command_line(const std::vector<command>& commands, const arguments& words);

}  // namespace evtrace::inline v1::cli
