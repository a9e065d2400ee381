#include "commands.hpp"
#include "decoding.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> decode_command(command_line& line) {
  struct options {
    trace_inputs inputs;
    std::string output;
  };
  const auto given = std::make_shared<options>();
  given->inputs.declare(line);
  line.value("-o,--output", "FILE", given->output, "Where to write, instead of standard output");
  return [given] {
    return decoding{given->inputs}.run({{decode::make_xml_output({}).get(), given->output}});
  };
}

}  // namespace evtrace::inline v1::cli
