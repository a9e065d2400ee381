#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return evtrace::cli::run_command_line(evtrace::cli::all_commands(), {argv + 1, argv + argc});
}
