#pragma once

#include "cli/command.hpp"
#include "cli/reading/event_filter_arguments.hpp"
#include "cli/reading/progress_bar.hpp"
#include "decoder/outputs/output_file.hpp"
#include "decoder/sources/file_source.hpp"

// What the commands that read traces have in common.
namespace evtrace::inline v1::cli {

struct trace_inputs {
  arguments files;
  decode::schema_sources sources;
  bool ignore_embedded = false;
  bool filters_pass_bookkeeping = false;
  event_filter_arguments filter{};

  void declare(command_line& line);
};

/// An output, and the file that it goes to; standard output if the path is empty.
struct output_target {
  decode::event_output* format;
  std::string path;
  bool only_at_the_end = false;
};

/// Reads traces, and tells the user what is wrong with them.
class decoding {
 public:
  explicit decoding(trace_inputs inputs);

  /// Throws if `path` is one of the inputs, or is named as a trace.
  void protect_inputs(const std::string& path) const;

  /// Returns the exit status.
  int run(const std::vector<output_target>& targets);

  [[nodiscard]] const std::vector<etl::trace_file>& files() const { return source_.files(); }
  [[nodiscard]] const decode::manifest_store& manifests() const { return stream_.manifests(); }

 private:
  decode::diagnostics diagnostics();
  [[nodiscard]] decode::event_filter filter() const;

  trace_inputs inputs_;
  progress_bar progress_;
  std::size_t damaged_places_ = 0;
  decode::file_source source_;
  decode::event_stream stream_;
};

}  // namespace evtrace::inline v1::cli
