#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace evtrace::cli;
  return run_command_line(
      {
          {"decode", "Print the events of .etl files", decode_command},
          {"manifest", "Write the instrumentation manifest of a program or library",
           manifest_command},
      },
      {argv + 1, argv + argc});
}
