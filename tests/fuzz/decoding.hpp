#pragma once

#include <sys/mman.h>

#include <evtrace/error.hpp>
#include <pugixml.hpp>

#include "decoder/event_stream.hpp"
#include "decoder/outputs/event_output.hpp"
#include "decoder/sources/file_source.hpp"
#include "export/perfetto/perfetto_output.hpp"
#include "export/spans/span_list.hpp"
#include "export/summary/summary.hpp"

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

/// Through every output. The only exception allowed is the decoder's own refusal.
inline void decode_every_way(std::string_view trace,
                             const evtrace::decode::schema_sources& sources) try {
  using namespace evtrace::decode;
  using namespace evtrace::exports;
  const auto ignore = [](const std::string&) {};
  const memory_file file{trace};
  file_source source{{file.path()}, ignore};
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
} catch (const evtrace::error&) {
  return;
}
