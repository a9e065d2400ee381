#include <filesystem>

#include "cli/commands.hpp"
#include "codegen/binary_schemas.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> manifest_command(command_line& line) {
  struct options {
    std::vector<std::string> binaries;
    std::string output;
    std::string resource_file;
  };
  const auto given = std::make_shared<options>();
  line.values("BINARY", "", given->binaries,
              "A program, library or object file, for Linux or Windows; it is not run",
              need::required);
  line.value("-o,--output", "FILE", given->output, "Where to write it, instead of standard output");
  line.value("--resource-file", "NAME", given->resource_file,
             "resourceFileName and messageFileName (default: the binary's name)");
  return [given] {
    if (given->resource_file.empty())
      given->resource_file = std::filesystem::path{given->binaries[0]}.filename();
    const std::string manifest =
        codegen::manifest_of_binaries(given->binaries, given->resource_file);
    if (given->output.empty()) {
      print(manifest);
    } else {
      write_if_changed(given->output, manifest, output::input_files{given->binaries});
    }
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
