#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "codegen/strip_formats.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> strip_command(command_line& line) {
  const auto binary = std::make_shared<std::string>();
  const auto folder = std::make_shared<std::string>();
  line.value("BINARY", "", *binary, "A program or shared library, which is changed in place",
             need::required);
  line.value("--tmf", "FOLDER", *folder, "Where to save the formats; keep it, for `decode --tmf`",
             need::required);
  line.note(
      "Symbols and debug data still name files and functions. The ordinary `strip` removes those.");
  return [binary, folder] {
    tell(fmt::format("{}: moved the formats of {} to {}", *binary,
                     counted(codegen::strip_formats(*binary, *folder), "log statement"), *folder));
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
