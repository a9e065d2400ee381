#pragma once

#include <sys/mman.h>

#include <evtrace/error.hpp>
#include <pugixml.hpp>

#include "analysis/tables/trace_tables.hpp"
#include "archive/zip_traces.hpp"
#include "decoder/event_stream.hpp"
#include "decoder/outputs/event_output.hpp"
#include "decoder/sources/file_source.hpp"
#include "export/folded/folded.hpp"
#include "export/pcapng/captures.hpp"
#include "export/perfetto/perfetto_output.hpp"
#include "views/explain/explanation_output.hpp"
#include "views/report/report.hpp"
#include "views/spans/span_list.hpp"
#include "views/summary/summary.hpp"

/// Bytes in memory that have a path.
class memory_file {
 public:
  explicit memory_file(std::string_view content) {
    evtrace::write_all(file_.get(), content, "memory");
  }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

 private:
  evtrace::descriptor file_{memfd_create("fuzz", 0)};
};

/// Through the analyses that read a trace more than once.
inline void analyse_every_way(evtrace::decode::file_source& source,
                              const evtrace::decode::schema_sources& sources) {
  using namespace evtrace::analysis;
  using namespace evtrace::exports;
  using namespace evtrace::views;
  const auto ignore = [](const std::string&) {};
  std::deque<evtrace::decode::event_stream> streams;
  const trace_reading read = [&](const event_visitor& visit) {
    source.rewind();
    auto& stream =
        streams.emplace_back(source, sources, evtrace::decode::diagnostics{ignore, ignore});
    while (const decoded_event* event = stream.next()) visit(*event, {});
  };
  trace_tables tables{source.files(), read};
  tables.survey();
  tables.load([](std::size_t) { return true; },
              [&](const table_row& row) {
                if (row.cells.size() != tables.tables()[row.table].columns.size()) std::abort();
              });
  const evtrace::output::input_files none{{}};
  const evtrace::output::output_file nowhere{"/dev/null", none,
                                             evtrace::output::if_exists::replace};
  write_pcapng(read, nowhere);
  write_folded(source.files(), read, false, nowhere);
  const trace_overview overview{source.files(), read};
  if (!evtrace::is_utf8(report_page({source.files(), overview, {}, {}}))) std::abort();
  const explained_request request{source.files(), read, {"*"}};
  if (!evtrace::is_utf8(explanation_text(request, {}) + explanation_json(request))) std::abort();
}

/// Through every output. The only exception allowed is the decoder's own refusal.
inline void decode_every_way(std::string_view trace,
                             const evtrace::decode::schema_sources& sources) try {
  using namespace evtrace::decode;
  using namespace evtrace::exports;
  using namespace evtrace::views;
  const auto ignore = [](const std::string&) {};
  const memory_file file{trace};
  file_source source{{file.path()}, ignore, evtrace::archive::unpack_traces};
  event_stream stream{source, sources, {ignore, ignore}};
  const std::array outputs{make_xml_output({}),
                           make_text_output({}),
                           make_json_output({}),
                           make_csv_output({}),
                           make_csv_output({.cell_per_field = true}),
                           make_perfetto_output(source.files()),
                           make_summary(source.files(), {}, summary_form::text),
                           make_summary(source.files(), {}, summary_form::json),
                           make_span_list(source.files(), {}),
                           make_span_list(source.files(), {.top = 3, .json = true}),
                           make_tracerpt_summary(source.files())};
  text_buffer text;
  while (const decoded_event* event = stream.next()) {
    for (const auto& output : outputs) {
      text.clear();
      output->write(text, *event);
      if (!evtrace::is_utf8(text.view())) std::abort();
      if (output == outputs[0] &&
          !pugi::xml_document{}.load_buffer(text.view().begin(), text.size()))
        std::abort();
    }
  }
  for (const auto& output : outputs) output->end(text);
  analyse_every_way(source, sources);
} catch (const evtrace::error&) {
  return;
}
