#include <filesystem>
#include <memory>

#include "cli/building/manifest_findings.hpp"
#include "cli/commands.hpp"
#include "manifest/resources/compiler.hpp"
#include "manifest/resources/translations.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> compile_command(command_line& line) {
  const auto path = std::make_shared<std::string>();
  const auto folder = std::make_shared<std::string>();
  line.value("MANIFEST", "", *path, "An instrumentation manifest, NAME.man", need::required);
  line.value("-o,--output", "FOLDER", *folder,
             "Where to write NAME.rc, NAMETEMP.BIN and an MSG0000n.bin for each language",
             need::required);
  return [path, folder] {
    const model::manifest_text text = model::read_manifest_text(*path);
    std::optional<model::manifest> file = validated(text, *path);
    if (!file || report_findings(*file)) return failure;
    file->found = {};
    const std::vector<model::compiled_file> results =
        model::compile_resources(*file, text.xml, std::filesystem::path{*path}.stem());
    if (file->found.all.empty()) model::check_translations(*file, text.xml);
    if (report_findings(*file)) return failure;
    const output::input_files inputs{{path.get(), 1}};
    inputs.make_folders(*folder);
    for (const auto& [name, bytes] : results) write_if_changed(*folder + "/" + name, bytes, inputs);
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
