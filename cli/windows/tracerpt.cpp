#include <algorithm>
#include <filesystem>
#include <map>

#include "base/xml/xml_writer.hpp"
#include "cli/commands.hpp"
#include "cli/reading/report.hpp"
#include "cli/reading/trace_job.hpp"
#include "cli/windows/windows_flags.hpp"
#include "decoder/outputs/event_printer.hpp"
#include "manifest/model/session_provider.hpp"
#include "support/fail.hpp"
#include "views/summary/summary.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr std::string_view tracerpt_help = R"(Takes the spellings of Windows' tracerpt.
Usage: evtrace tracerpt [-l] FILE... [FLAG]...

  -o [FILE]         Write the dump (default dumpfile.xml); it is written anyway if nothing else is
  -of XML|CSV       Its format
  -import FILE...   Manifests to decode with
  -export [FILE]    Write the manifests of the trace's events (default schema.man)
  -summary [FILE]   Write the counts (default summary.txt)
  -report [FILE]    Write the page of `evtrace report` (default workload.html)
  -f HTML           Its format
  -tmf FILE, -tp A;B  A WPP format file; folders of them
  -rts              Raw timestamps
  -lr               Decode as far as possible when an event does not match its schema (always so)
  -y                Overwrite files
)";

constexpr std::size_t many = 4096;
constexpr auto tracerpt_flags = std::to_array<windows_flag>({{"-l", 1, many},
                                                             {"-o", 0, 1},
                                                             {"-of", 1, 1},
                                                             {"-import", 1, many},
                                                             {"-export", 0, 1},
                                                             {"-summary", 0, 1},
                                                             {"-report", 0, 1},
                                                             {"-f", 1, 1},
                                                             {"-tmf", 1, 1},
                                                             {"-tp", 1, 1},
                                                             {"-lr"},
                                                             {"-rts"},
                                                             {"-y"}});

trace_inputs inputs_from(const windows_arguments& given) {
  trace_inputs inputs{.files = given.positional,
                      .sources = {given.values("-import"), given.values("-tmf")}};
  std::ranges::copy(given.values("-l"), std::back_inserter(inputs.files));
  if (inputs.files.empty())
    throw usage_error{"tracerpt: give a trace; see `evtrace tracerpt --help`"};
  for (const std::string& list : given.values("-tp")) {
    for (const std::string_view folder : split(list, ";"))
      inputs.sources.formats.emplace_back(folder);
  }
  return inputs;
}

}  // namespace

std::string_view tracerpt_usage() { return tracerpt_help; }

int tracerpt_command(const arguments& words) {
  const windows_arguments given{"tracerpt", words, tracerpt_flags};
  const std::string format = given.value("-of", "XML");
  const bool csv = equal_ignoring_case(format, "CSV");
  if (!csv && !equal_ignoring_case(format, "XML"))
    throw usage_error{"tracerpt: -of " + format + " is not supported; give XML or CSV"};
  if (!equal_ignoring_case(given.value("-f", "HTML"), "HTML"))
    throw usage_error{"tracerpt: a report is written only as HTML; give -f HTML"};
  trace_job work{inputs_from(given)};
  std::map<std::filesystem::path, output::output_file> files;
  const auto open = [&](const std::string& flag, const std::string& usual) {
    const std::string path = given.value(flag, usual);
    const bool may_replace = given.has("-y");
    if (!may_replace && std::filesystem::is_regular_file(path)) {
      std::ignore =
          work.open_output(path, output::if_exists::replace);  // For a trace, -y is no remedy.
      fail("{}: exists already; add -y to overwrite it", path);
    }
    const auto [entry, is_new] =
        files.emplace(std::filesystem::absolute(path).lexically_normal(),
                      work.open_output(path, may_replace ? output::if_exists::replace
                                                         : output::if_exists::refuse));
    if (!is_new && !entry->second.is_stream())
      throw usage_error{"tracerpt: " + path + " is given for two outputs"};
    return &entry->second;
  };

  const auto sink_to = [](const output::output_file* file) {
    return [file](std::string_view text) { file->write(text); };
  };
  std::vector<std::unique_ptr<decode::trace_consumer>> outputs;
  if (given.has("-o") || given.has("-of") ||
      (!given.has("-summary") && !given.has("-export") && !given.has("-report"))) {
    outputs.push_back(std::make_unique<decode::event_printer>(
        (csv ? decode::make_csv_output
             : decode::make_xml_output)({.cell_per_field = true, .raw_times = given.has("-rts")}),
        sink_to(open("-o", csv ? "dumpfile.csv" : "dumpfile.xml"))));
  }
  if (given.has("-summary"))
    outputs.push_back(views::make_tracerpt_summary(work.reading().spans(),
                                                   sink_to(open("-summary", "summary.txt"))));
  const auto* const exported = given.has("-export") ? open("-export", "schema.man") : nullptr;
  const auto* const report = given.has("-report") ? open("-report", "workload.html") : nullptr;
  decode::trace_reading::consumer_list consumers;
  std::ranges::transform(outputs, std::back_inserter(consumers),
                         [](const auto& next) { return next.get(); });
  report != nullptr ? write_report(work, *report, consumers) : work.reading().run(consumers);
  if (exported != nullptr)
    exported->write(model::write_manifest(work.manifests().used_providers(), ""));
  for (auto& [path, file] : files) file.publish();
  return work.complaints.status();
}

}  // namespace evtrace::inline v1::cli
