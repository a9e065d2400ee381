#include <algorithm>

#include "cli/commands.hpp"
#include "cli/reading/trace_job.hpp"
#include "decoder/outputs/event_printer.hpp"
#include "export/perfetto/perfetto_output.hpp"

namespace evtrace::inline v1::cli {

namespace {

struct output_format {
  std::string_view name;
  std::string_view extensions;
  std::unique_ptr<decode::event_format> (*make)(
      const decode::output_options&);  ///< Null for Perfetto's.
};

// The first that matches is taken, and XML if none does.
constexpr auto output_formats = std::to_array<output_format>({
    {"xml", ".xml", decode::make_xml_output},
    {"perfetto", ".perfetto .perfetto.json .trace.json", nullptr},
    {"json", ".json .jsonl .ndjson", decode::make_json_output},
    {"csv", ".csv", decode::make_csv_output},
    {"text", ".txt .text .log", decode::make_text_output},
});

const output_format& choose_format(const std::string& name, std::string_view path) {
  const auto ends_path = [&](std::string_view ending) {
    return equal_ignoring_case(path.substr(path.size() - std::min(path.size(), ending.size())),
                               ending);
  };
  for (const output_format& format : output_formats) {
    if (name.empty() ? std::ranges::any_of(split(format.extensions, " "), ends_path)
                     : equal_ignoring_case(name, format.name))
      return format;
  }
  if (!name.empty())
    throw usage_error{"--format: '" + name + "' is not xml, csv, json, text or perfetto"};
  return output_formats[0];
}

}  // namespace

std::function<int()> decode_command(command_line& line) {
  struct options {
    trace_inputs inputs;
    std::string output;
    std::string format;
    bool json = false;
    decode::output_options style;
  };
  const auto given = std::make_shared<options>();
  line.value("-o,--output", "FILE", given->output, "Where to write, instead of standard output");
  line.value("--format", "xml|csv|json|text|perfetto", given->format,
             "By default that of the extension of -o, else xml");
  line.flag("--json", given->json, "The same as --format json");
  line.flag("--bookkeeping", given->style.bookkeeping,
            "In text, also show the records that only help to decode others");
  given->inputs.declare(line);
  return [given] {
    if (given->output == "-") given->output.clear();
    given->style.colour = given->output.empty() && output_takes_colour();
    given->inputs.filters_pass_bookkeeping = given->style.bookkeeping;
    const auto make = choose_format(given->json ? "json" : given->format, given->output).make;
    trace_job work{given->inputs};
    std::optional<output::output_file> file;
    if (given->output.empty()) work.will_print_while_reading();
    if (!given->output.empty())
      file.emplace(work.open_output(given->output, output::if_exists::replace));
    const auto sink = [&](std::string_view text) { file ? file->write(text) : print(text); };
    decode::trace_reading& reading = work.reading();
    const std::unique_ptr<decode::trace_consumer> format =
        make != nullptr ? std::make_unique<decode::event_printer>(make(given->style), sink)
                        : exports::make_perfetto_output(reading.spans().clock(), sink);
    reading.run({format.get()});
    if (reading.filter().has_dropped_all())
      tell("no event passes the filters; `evtrace summary` lists what there is");
    if (file) file->publish();
    return work.complaints.status();
  };
}

}  // namespace evtrace::inline v1::cli
