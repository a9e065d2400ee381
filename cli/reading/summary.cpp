#include "export/summary/summary.hpp"

#include "cli/commands.hpp"
#include "cli/reading/decoding.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> summary_command(command_line& line) {
  const auto inputs = std::make_shared<trace_inputs>();
  inputs->declare(line);
  return [inputs] {
    decoding work{*inputs};
    return work.run({{exports::make_summary(work.files()).get(), "", true}});
  };
}

}  // namespace evtrace::inline v1::cli
