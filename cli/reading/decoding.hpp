#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "analysis/trace_reading.hpp"
#include "cli/command.hpp"
#include "cli/reading/event_filter_arguments.hpp"
#include "cli/reading/progress_bar.hpp"
#include "decoder/outputs/output_driver.hpp"
#include "decoder/sources/file_source.hpp"
#include "output/output_file.hpp"
#include "views/spans/next_commands.hpp"

// What the commands that read traces have in common.
namespace evtrace::inline v1::cli {

struct trace_inputs {
  arguments files{};
  decode::schema_sources sources{};
  bool ignore_embedded = false;
  bool filters_pass_bookkeeping = false;
  bool wants_events = true;  ///< If not, spans may pass the filters where no event does.
  event_filter_arguments filter{};

  void declare(
      command_line& line,
      const char* activity_help = "Only this activity and those that it caused, or this W3C trace");
};

/// An output format, and the file that its text goes to.
struct output_target {
  decode::event_output* format;
  const output::output_file* file = nullptr;  ///< Null for standard output.
  bool only_at_the_end = false;
};

/// Reads traces, and tells the user what is wrong with them.
class decoding {
 public:
  explicit decoding(trace_inputs inputs);

  /// The traces, manifests and format files.
  [[nodiscard]] const output::input_files& input_files();

  /// For what is made from those. It must not outlive this.
  [[nodiscard]] output::output_file open_output(const std::string& path, output::if_exists rule);

  /// Returns the exit status.
  int run(const std::vector<output_target>& targets);

  /// For an analysis that reads the traces itself, as often as it needs. It lasts as long as this.
  analysis::trace_reading reading();

  /// A name that the job finds missing may have been in the damaged part, so then damage it is.
  int status_of(const std::function<void()>& job) const;

  [[nodiscard]] int status() const { return damaged_places_ != 0 ? damaged_input : success; }
  [[nodiscard]] const std::vector<etl::trace_file>& files() const { return source_.files(); }
  [[nodiscard]] const decode::manifest_store& manifests() const {
    return streams_.front().manifests();
  }
  [[nodiscard]] views::next_commands next_commands() const;

  /// Some of what the user has been told of damage and missing schemas. Sorted, since the order in
  /// which threads find them varies.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  decode::diagnostics diagnostics();
  void complain(const std::string& complaint);
  void show_progress();
  void finish_reading(const decode::event_filter& used);
  [[nodiscard]] decode::event_filter filter();
  analysis::trace_reading reading_by(const decode::event_filter& chosen);
  decode::event_stream& unread_stream();

  trace_inputs inputs_;
  arguments paths_;  ///< Of the traces, with those in folders.
  std::optional<output::input_files> input_files_;
  std::mutex telling_;  ///< Of the bar and the complaints.
  progress_bar progress_;
  std::atomic<std::size_t> damaged_places_ = 0;
  std::vector<std::string> complaints_;
  decode::file_source source_;
  std::deque<decode::event_stream> streams_;  ///< One for each reading. Only the first complains.
  bool has_read_ = false;
  std::set<std::string> warned_exclusions_;
};

}  // namespace evtrace::inline v1::cli
