#include "cli/reading/decoding.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace evtrace::inline v1::cli {
namespace {

constexpr std::size_t write_size = 128 << 10;

class open_target {
 public:
  explicit open_target(const output_target& target)
      : format_{target.format}, name_{target.path.empty() ? "standard output" : target.path} {
    if (!target.path.empty()) file_ = open_file(target.path, O_WRONLY | O_CREAT | O_TRUNC);
    format_->begin(text_);
  }

  void write(const decode::decoded_event& event) {
    format_->write(text_, event);
    if (text_.size() >= write_size) drain();
  }

  void finish() {
    format_->end(text_);
    drain();
  }

 private:
  void drain() {
    write_all(file_ ? file_.get() : STDOUT_FILENO, text_.view(), name_);
    text_.clear();
  }

  decode::event_output* format_;
  std::string name_;
  sys::descriptor file_;
  decode::text_buffer text_;
};

decode::schema_sources sources_of(const trace_inputs& inputs) {
  decode::schema_sources sources = inputs.sources;
  sources.embedded_manifests = !inputs.ignore_embedded;
  return sources;
}

}  // namespace

void trace_inputs::declare(command_line& line) {
  line.values("FILE", "", files, "Traces, or - for standard input; several are merged by time",
              need::required);
  line.values("--import", "FILE", sources.manifests,
              "A manifest for events whose trace does not carry one");
  line.values("--tmf", "PATH", sources.formats,
              "A .tmf file, or a folder of them, for log messages whose trace has no formats");
  line.values("--symbols", "FOLDER", sources.symbols,
              "Where to look for binaries and debug files, by build id");
  line.flag("--ignore-embedded", ignore_embedded,
            "Do not use the manifests and formats that the traces carry");
  filter.declare(line);
}

decoding::decoding(trace_inputs inputs)
    : inputs_{std::move(inputs)}, stream_{inputs_.files, sources_of(inputs_), diagnostics()} {}

decode::diagnostics decoding::diagnostics() {
  return {.damage =
              [this](const std::string& damage) {
                ++damaged_places_;
                progress_.erase();
                tell(damage);
              },
          .warning =
              [this](const std::string& warning) {
                progress_.erase();
                tell(warning);
              }};
}

void decoding::protect_inputs(const std::string& path) const {
  // As when a shell has expanded `-o *.etl`.
  if (equal_ignoring_case(std::filesystem::path{path}.extension().string(), ".etl"))
    throw usage_error{path + ": decoding does not write traces, and will not replace one"};
  for (const arguments* list :
       {&inputs_.files, &inputs_.sources.manifests, &inputs_.sources.formats}) {
    for (const std::string& input : *list) refuse_to_overwrite(input, path);
  }
}

int decoding::run(const std::vector<output_target>& targets) {
  for (const output_target& target : targets) protect_inputs(target.path);
  const auto start_of = [](const etl::trace_file& file) {
    return std::max<std::int64_t>(file.header().back.start_time, 0);
  };
  event_filter filter{inputs_.filter,
                      {start_of(*std::ranges::min_element(stream_.files(), {}, start_of))}};
  // A bar would get in the way of events that go to the same terminal, or to a pager.
  const bool show_progress = std::ranges::none_of(targets, [](const output_target& target) {
    struct stat status{};
    return target.path.empty() && !target.only_at_the_end &&
           (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode));
  });
  // A closed pipe ends the program quietly, even if the caller ignores this signal.
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  std::vector<open_target> outputs{targets.begin(), targets.end()};
  std::uint64_t seen = 0;
  std::uint64_t passed = 0;
  while (const decode::decoded_event* event = stream_.next()) {
    if (++seen % 4096 == 0 && show_progress) progress_.show(stream_.progress());
    const bool hidden =
        event->schema->bookkeeping && filter.active() && !inputs_.filters_pass_bookkeeping;
    if (!filter.passes(*event) || hidden) continue;
    ++passed;
    for (open_target& output : outputs) output.write(*event);
  }
  progress_.erase();
  for (open_target& output : outputs) output.finish();
  if (passed == 0 && filter.active())
    tell("no event passes the filters; `evtrace summary` lists what there is");
  return damaged_places_ != 0 ? damaged_input : success;
}

}  // namespace evtrace::inline v1::cli
