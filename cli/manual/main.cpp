// Usage: write_manual FOLDER. Writes man1/ and the bash completion, evtrace.

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/manual/manual.hpp"
#include "output/output_file.hpp"

int main(int argc, char** argv) try {
  using namespace evtrace;
  if (argc != 2) return cli::wrong_usage;
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder / "man1");
  const std::vector<cli::command_group> groups = cli::all_commands();
  output::write_if_changed(folder / "man1/evtrace.1", cli::main_page(groups), {});
  for (const cli::command_group& group : groups) {
    for (const cli::command& next : group.commands) {
      output::write_if_changed(folder / "man1" / (std::string{"evtrace-"} + next.name + ".1"),
                               cli::page_of(next), {});
    }
  }
  output::write_if_changed(folder / "evtrace", cli::bash_completion(groups), {});
  return cli::success;
} catch (const std::exception& cause) {
  evtrace::tell(cause.what());
  return evtrace::cli::failure;
}
