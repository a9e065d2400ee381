#include "cli/reading/report.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "export/report/report.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

void write_report(decoding& work, const std::string& path) {
  exports::require_chart_library();
  work.protect_inputs(path);
  const analysis::trace_reading reading = work.reading();
  // Before the long work, but an earlier report stays whole until the new one is ready.
  const descriptor file = path == "-" ? descriptor{} : open_file(path, O_WRONLY | O_CREAT);
  const analysis::trace_overview overview{work.files(), reading};
  if (overview.summary.counts.total == 0)
    tell("the report has no events; `evtrace summary` lists what there is");
  const std::string page =
      exports::report_page({work.files(), overview, work.next_commands(), work.complaints()});
  if (!file) return print(page);
  if (S_ISREG(status_of(file, path).st_mode) && ::ftruncate(file.get(), 0) != 0)
    fail_with_errno(path, "write");
  write_all(file.get(), page, path);
}

std::function<int()> report_command(command_line& line) {
  struct options {
    trace_inputs inputs;
    std::string output;
  };
  const auto given = std::make_shared<options>();
  line.value("-o,--output", "FILE", given->output, "The HTML file to write", need::required);
  given->inputs.declare(line);
  return [given] {
    decoding work{given->inputs};
    write_report(work, given->output);
    return work.status();
  };
}

}  // namespace evtrace::inline v1::cli
