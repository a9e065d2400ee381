#include "cli/reading/decoding.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "analysis/where/events_where.hpp"
#include "archive/zip_traces.hpp"
#include "decoder/batches/whole_stream.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::cli {
namespace {

decode::schema_sources sources_of(const trace_inputs& inputs) {
  decode::schema_sources sources = inputs.sources;
  sources.embedded_manifests = !inputs.ignore_embedded;
  return sources;
}

}  // namespace

void trace_inputs::declare(command_line& line, const char* activity_help) {
  line.values("FILE", "", files,
              "Traces, folders of them, .etl.zip files, or - for standard input; several are "
              "merged by time",
              need::required);
  line.values("--import", "PATH", sources.manifests,
              "A manifest, or a folder of them, for events whose trace does not carry one");
  line.values("--tmf", "PATH", sources.formats,
              "A .tmf file, or a folder of them, for log messages whose trace has no formats");
  line.values("--symbols", "FOLDER", sources.symbols,
              "Where to look for binaries and debug files, by build id");
  line.flag("--ignore-embedded", ignore_embedded,
            "Do not use the manifests, schemas and formats that the traces carry");
  filter.declare(line, activity_help);
}

decoding::decoding(trace_inputs inputs)
    : inputs_{std::move(inputs)},
      paths_{decode::expand_folders(inputs_.files)},
      source_{paths_, diagnostics().damage, archive::unpack_traces} {
  streams_.emplace_back(source_, sources_of(inputs_), diagnostics());
}

decode::diagnostics decoding::diagnostics() {
  return {.damage =
              [this](const std::string& damage) {
                ++damaged_places_;
                complain(damage);
              },
          .warning = [this](const std::string& warning) { complain(warning); }};
}

void decoding::complain(const std::string& complaint) {
  constexpr std::size_t most_kept = 50;
  const std::scoped_lock lock{telling_};
  complaints_.insert(std::ranges::upper_bound(complaints_, complaint), complaint);
  if (complaints_.size() > most_kept) complaints_.pop_back();
  progress_.erase();
  tell(complaint);
}

void decoding::show_progress() {
  const std::scoped_lock lock{telling_};
  progress_.show(source_.progress());
}

void decoding::finish_reading(const decode::event_filter& used) {
  progress_.erase();
  // Whoever misspells a name would otherwise pass on what they meant to leave out.
  for (const std::string& name : used.unused_exclusions()) {
    if (warned_exclusions_.insert(name).second)
      tell("--exclude-event: no event that was read is named '" + name + "'");
  }
}

decode::event_stream& decoding::unread_stream() {
  // A closed pipe ends the program quietly, even if the caller ignores this signal.
  static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
  if (std::exchange(has_read_, true)) {
    const auto ignore = [](const std::string&) {};
    source_.rewind();
    streams_.emplace_back(source_, sources_of(inputs_), decode::diagnostics{ignore, ignore});
  }
  return streams_.back();
}

analysis::trace_reading decoding::reading() { return reading_by(filter()); }

analysis::trace_reading decoding::reading_by(const decode::event_filter& chosen) {
  return [this, chosen](const analysis::event_visitor& visit) {
    decode::event_filter wanted = chosen;  // A filter learns as it reads.
    decode::visit_events(unread_stream(), wanted, visit, [this] { show_progress(); });
    finish_reading(wanted);
  };
}

int decoding::status_of(const std::function<void()>& job) const {
  try {
    job();
  } catch (const unknown_name& cause) {
    tell(cause.what());
    if (damaged_places_ == 0) return failure;
  }
  return status();
}

views::next_commands decoding::next_commands() const {
  std::vector<views::next_commands::option> options;
  const auto add = [&](const char* option, const arguments& values) {
    for (const std::string& value : values) options.push_back({option, value});
  };
  add("--import", inputs_.sources.manifests);
  add("--tmf", inputs_.sources.formats);
  if (inputs_.ignore_embedded) options.push_back({"--ignore-embedded"});
  return {inputs_.files, options};
}

const output::input_files& decoding::input_files() {
  if (input_files_) return *input_files_;
  arguments paths = paths_;
  for (const arguments* more : {&inputs_.sources.manifests, &inputs_.sources.formats})
    paths.insert(paths.end(), more->begin(), more->end());
  return input_files_.emplace(paths);
}

output::output_file decoding::open_output(const std::string& path, output::if_exists rule) {
  // As when a shell has expanded `-o *.etl`. This also spares a trace that has lost its header.
  if (equal_ignoring_case(std::filesystem::path{path}.extension().string(), ".etl"))
    throw usage_error{path + ": decoding does not write traces, and will not replace one"};
  return {path, input_files(), rule};
}

decode::event_filter decoding::filter() {
  if (inputs_.filter == event_filter_arguments{}) return {};
  decode::event_criteria wanted = inputs_.filter.criteria(etl::earliest_start(files()));
  wanted.bookkeeping = inputs_.filters_pass_bookkeeping;
  if (const auto conditions = inputs_.filter.conditions(); !conditions.empty()) {
    wanted.allowed = std::make_shared<std::vector<bool>>(
        analysis::events_where(files(), reading_by({}), conditions));
  }
  return decode::event_filter{std::move(wanted)};
}

int decoding::run(const std::vector<output_target>& targets) {
  decode::event_filter wanted = filter();
  // A bar would get in the way of events that go to the same terminal, or to a pager.
  const bool wants_progress = std::ranges::none_of(targets, [](const output_target& target) {
    struct stat status{};
    return target.file == nullptr && !target.only_at_the_end &&
           (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode));
  });
  std::vector<decode::output_driver> outputs;
  outputs.reserve(targets.size());
  for (const output_target& target : targets) {
    outputs.emplace_back(*target.format, [file = target.file](std::string_view text) {
      file != nullptr ? file->write(text) : print(text);
    });
  }
  const auto now_and_then = [&] {
    if (wants_progress) show_progress();
  };
  decode::event_stream& events = unread_stream();
  std::uint64_t passed = 0;
  if (auto* const printer = targets.size() == 1
                                ? dynamic_cast<decode::printing_output*>(targets[0].format)
                                : nullptr) {
    if (const auto window = wanted.window()) source_.skip_outside(*window);
    passed = decode::print_events(events, wanted, *printer, outputs[0], now_and_then);
  } else {
    const auto visit = [&](const decode::decoded_event& event, decode::selection selected) {
      if (selected.passes()) ++passed;
      for (decode::output_driver& output : outputs) output.take(event, selected);
    };
    decode::visit_events(events, wanted, visit, now_and_then);
  }
  finish_reading(wanted);
  for (decode::output_driver& output : outputs) output.finish();
  if (passed == 0 && wanted.active() && inputs_.wants_events)
    tell("no event passes the filters; `evtrace summary` lists what there is");
  return status();
}

}  // namespace evtrace::inline v1::cli
