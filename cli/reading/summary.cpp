#include "views/summary/summary.hpp"

#include "cli/commands.hpp"
#include "cli/reading/decoding.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> summary_command(command_line& line) {
  struct options {
    trace_inputs inputs{.wants_events = false};
    bool json = false;
  };
  const auto given = std::make_shared<options>();
  line.flag("--json", given->json, "One JSON object");
  given->inputs.declare(line);
  return [given] {
    decoding work{given->inputs};
    const auto form = given->json ? views::summary_form::json : views::summary_form::text;
    return work.run(
        {{views::make_summary(work.files(), work.next_commands(), form).get(), nullptr, true}});
  };
}

}  // namespace evtrace::inline v1::cli
