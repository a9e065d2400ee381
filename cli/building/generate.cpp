#include <memory>

#include "cli/building/manifest_findings.hpp"
#include "cli/commands.hpp"
#include "codegen/cpp_header.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> generate_command(command_line& line) {
  struct options {
    std::string manifest;
    std::string output;
    bool mc = false;
  };
  const auto given = std::make_shared<options>();
  line.value("MANIFEST", "", given->manifest, "An instrumentation manifest", need::required);
  line.value("-o,--output", "HEADER", given->output,
             "The C++ header to write; it is left alone if it would not change", need::required);
  line.flag(
      "--mc", given->mc,
      "Also write mc.exe's EventWrite, EventEnabled, EventRegister and EventUnregister functions");
  return [given] {
    refuse_to_overwrite(given->manifest, given->output);
    const std::optional<model::manifest> file = read_validated(given->manifest);
    if (!file || report_findings(*file)) return failure;
    write_if_changed(given->output, codegen::cpp_header(file->providers, given->mc));
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
