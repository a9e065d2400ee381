#include "decoder/text/escaping.hpp"
#include "decoder/text/json_list.hpp"
#include "views/spans/span_json.hpp"
#include "views/summary/summary_forms.hpp"

namespace evtrace::inline v1::views {
namespace {

using namespace analysis;
using namespace decode;

void append_kind(text_buffer& out, const kind_statistics& of_kind, const summarised_trace& trace) {
  const distribution& times = of_kind.durations;
  out << R"({"provider":)" << json_string{of_kind.kind->provider} << R"(,"name":)"
      << json_string{of_kind.kind->name} << R"(,"count":)" << times.count << R"(,"incomplete":)"
      << of_kind.incomplete;
  if (times.count == 0) {
    out << R"(,"median_ns":null,"p99_ns":null,"longest_ns":null,"explain":null})";
    return;
  }
  out << fmt::format(R"(,"median_ns":{:.0f},"p99_ns":{:.0f},"longest_ns":{},"explain":)",
                     times.median(), times.percentile(99), of_kind.longest.time.length())
      << json_string{trace.next.explain(of_kind.longest, trace.clock)} << '}';
}

}  // namespace

void append_summary_json(text_buffer& out, const summarised_trace& trace) {
  const trace_summary& summary = trace.summary;
  span_json json{trace.clock};
  append_json_list(out << R"({"files":)", trace.files,
                   [&](const etl::trace_file& file) { out << json_string{file.path()}; });
  append_json_list(out << R"(,"hosts":)", summary.hosts,
                   [&](const std::string& host) { out << json_string{host}; });
  out << R"(,"events":)" << summary.counts.total << R"(,"start_ns":)"
      << unix_nanoseconds(etl::earliest_start(trace.files));
  if (summary.counts.total != 0) {
    out << R"(,"first_ns":)" << trace.clock.since_1970(summary.counts.time.start)
        << R"(,"last_ns":)" << trace.clock.since_1970(summary.counts.time.end);
  } else {
    out << R"(,"first_ns":null,"last_ns":null)";
  }
  out << R"(,"lost":)" << summary.events_lost << R"(,"buffers_lost":)" << trace.buffers_lost();
  const auto append_record = [&](const kept_event& record) { json.append_event(out, record); };
  append_json_list(out << R"(,"gap_count":)" << summary.gap_count << R"(,"gaps":)", summary.gaps,
                   append_record);
  append_json_list(out << R"(,"note_count":)" << summary.note_count << R"(,"notes":)",
                   summary.notes, append_record);
  append_json_list(out << R"(,"counts":)", trace.counts(), [&](const auto& row) {
    out << R"({"provider":)" << json_string{row.first.provider} << R"(,"event":)"
        << json_string{row.first.name} << R"(,"id":)" << row.first.id << R"(,"version":)"
        << row.first.version << R"(,"count":)" << row.second << '}';
  });
  append_json_list(
      out << R"(,"cpu":)", summary.cpu.processes(), [&](const cpu_usage::of_process& row) {
        out << R"({"pid":)" << json_id{row.id} << R"(,"process":)" << json_string{row.name}
            << (summary.cpu.is_sampled() ? R"(,"samples":)" : R"(,"switches":)") << row.count
            << fmt::format(R"(,"cpu_ns":{:.0f}}})", row.time);
      });
  append_json_list(out << R"(,"spans":)", trace.kinds(),
                   [&](const kind_statistics* of_kind) { append_kind(out, *of_kind, trace); });
  append_json_list(out << R"(,"unfinished":)", summary.unfinished, [&](const span& open) {
    json.append(out << '{', open, {});
    out << R"(,"explain":)" << json_string{trace.next.explain(open, trace.clock)} << '}';
  });
  out << R"(,"unpaired":)" << summary.unpaired << "}\n";
}

}  // namespace evtrace::inline v1::views
