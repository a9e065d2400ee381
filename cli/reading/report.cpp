#include "cli/reading/report.hpp"

#include "cli/commands.hpp"
#include "views/report/report.hpp"

namespace evtrace::inline v1::cli {

void write_report(trace_job& work, const output::output_file& file,
                  decode::trace_reading::consumer_list others) {
  views::require_chart_library();
  const analysis::trace_overview overview{work.reading(), std::move(others)};
  if (overview.summary.counts.total == 0 && overview.summary.spans.all.empty())
    tell("the report has no events; `evtrace summary` lists what there is");
  file.write(views::report_page({work.reading().spans().files(), overview,
                                 work.inputs().next_commands(), work.complaints.kept()}));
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
    trace_job work{given->inputs};
    output::output_file file = work.open_output(given->output, output::if_exists::replace);
    write_report(work, file);
    file.publish();
    return work.complaints.status();
  };
}

}  // namespace evtrace::inline v1::cli
