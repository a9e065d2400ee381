#include <memory>

#include "cli/building/manifest_findings.hpp"
#include "cli/commands.hpp"
#include "manifest/check/compare.hpp"
#include "manifest/resources/translations.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> check_command(command_line& line) {
  const auto path = std::make_shared<std::string>();
  const auto against = std::make_shared<std::string>();
  line.value("MANIFEST", "", *path, "An instrumentation manifest, or a DLL or EXE that holds one",
             need::required);
  line.value("--against", "OLD", *against,
             "A released manifest, whose events must not have changed or gone");
  return [path, against] {
    const model::manifest_text text = model::read_manifest_text(*path);
    std::optional<model::manifest> current = validated(text, *path);
    if (!current) return failure;
    model::check_translations(*current, text.xml);
    model::manifest released;
    if (!against->empty()) {
      released = model::read_manifest(*against);
      released.found = {};  // Its own mistakes are past mending.
      model::compare_with_released(*current, released);
    }
    const bool failed = report_findings(*current);
    return report_findings(released) || failed ? failure : success;
  };
}

}  // namespace evtrace::inline v1::cli
