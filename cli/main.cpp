#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace evtrace::cli;
  return run_command_line(
      {
          {"record", "Run a command, and trace it and its descendants", record_command},
          {"start", "Start a trace session for running and future programs", start_command},
          {"stop", "Stop a trace session and close its file", stop_command},
          {"flush", "Bring a trace session's file up to date", flush_command},
          {"update", "Change a running trace session's filters", update_command},
          {"query", "Show how a trace session is doing", query_command},
          {"list", "List the trace sessions", list_command},
          {"snapshot", "Save a flight recorder without stopping it", snapshot_command},
          {"recover", "Save what a killed collector or program left in shared memory",
           recover_command},
          {"tail", "Print events as they are written", tail_command},
          {"providers", "List what can be enabled in a binary or process", providers_command},
          {"decode", "Print the events of .etl files", decode_command},
          {"summary", "Count the events of .etl files, and time their Start/Stop pairs",
           summary_command},
          {"spans", "List the spans of .etl files, or the slowest", spans_command},
          {"explain", "Show one request as a tree, and what else ran while it was slow",
           explain_command},
          {"sql", "Query the events, spans, counters and logs of .etl files with SQLite",
           sql_command},
          {"report", "Write one HTML page with the charts, timeline and slowest requests",
           report_command},
          {"export", "Hand .etl files to other tools: Parquet, SQLite, Perfetto, OpenTelemetry",
           export_command},
          {"manifest", "Write the instrumentation manifest of a program or library",
           manifest_command},
          {"generate", "Write a C++ or C header for an existing manifest", generate_command},
          {"check", "Find the mistakes in a manifest, and the changes that break its readers",
           check_command},
          {"compile", "Make a manifest's resources for a Windows binary, as mc.exe does",
           compile_command},
          {"strip", "Move the formats of log statements out of a binary", strip_command},
          {"logman", "Control trace sessions with the spellings of Windows' logman", nullptr,
           logman_command},
          {"tracerpt", "Decode with the spellings of Windows' tracerpt", nullptr, tracerpt_command},
      },
      {argv + 1, argv + argc});
}
