#include <algorithm>
#include <evtrace/decoder.hpp>

#include "decoder/resolve/event_stream.hpp"
#include "decoder/sources/file_source.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1 {

std::string_view trace_event::provider_name() const { return event_->schema->provider_name; }
std::string_view trace_event::name() const { return event_->schema->name; }
std::string_view trace_event::process_name() const { return event_->process_name(); }
std::string_view trace_event::thread_name() const { return event_->thread_name(); }
std::string trace_event::message() const {
  return std::string{decode::value_formatter{}.message(*event_)};
}
guid trace_event::provider_id() const { return event_->provider(); }
std::uint16_t trace_event::id() const { return event_->header().descriptor.id; }
std::uint8_t trace_event::version() const { return event_->header().descriptor.version; }
level trace_event::level() const { return evtrace::level{event_->header().descriptor.level}; }
std::uint16_t trace_event::task() const { return event_->header().descriptor.task; }
std::uint8_t trace_event::opcode() const { return event_->header().descriptor.opcode; }
std::uint64_t trace_event::keywords() const { return event_->header().descriptor.keywords; }
std::uint32_t trace_event::process_id() const { return event_->header().process_id; }
std::uint32_t trace_event::thread_id() const { return event_->header().thread_id; }
guid trace_event::activity() const { return event_->header().activity; }
std::optional<guid> trace_event::related_activity() const { return event_->related_activity(); }
bool trace_event::decoded() const { return event_->schema->fields_known && event_->fits(); }
std::span<const std::byte> trace_event::payload() const { return event_->record.payload; }

std::chrono::system_clock::time_point trace_event::time() const {
  using namespace std::chrono;
  return system_clock::time_point{
      floor<system_clock::duration>(nanoseconds{decode::unix_nanoseconds(event_->record.time)})};
}

std::vector<std::string> trace_event::stack_text() const {
  std::vector<std::string> lines;
  std::ranges::transform(event_->stack(), std::back_inserter(lines), &decode::stack_frame::text);
  return lines;
}

std::vector<event_field> trace_event::fields() const {
  std::vector<event_field> all;
  all.reserve(event_->top_level.size());
  for (const std::uint32_t at : event_->top_level) {
    const model::field_value& value = event_->values[at];
    if (value.state != model::field_value::presence::left_out) all.push_back({value, *event_});
  }
  return all;
}

std::optional<event_field> trace_event::find(std::string_view field) const {
  const model::field_value* const value = event_->find(field);
  return value != nullptr ? std::optional{event_field{*value, *event_}} : std::nullopt;
}

event_field trace_event::operator[](std::string_view field) const {
  if (const auto found = find(field)) return *found;
  fail("{}/{} has no field '{}'", event_->provider_label(), event_->name_label(), field);
}

struct trace_reader::state {
  state(std::span<const std::string> paths, const reader_options& options)
      : bookkeeping{options.bookkeeping},
        source{decode::expand_folders({paths.begin(), paths.end()}), complain.damage},
        stream{source, {options.manifests, options.formats, options.symbols}, complain} {}

  bool bookkeeping;
  std::vector<std::string> damage;
  std::vector<std::string> warnings;
  decode::diagnostics complain{[this](const std::string& text) { damage.push_back(text); },
                               [this](const std::string& text) { warnings.push_back(text); }};
  decode::file_source source;
  decode::event_stream stream;
  decode::event_cursor events{stream};
};

trace_reader::trace_reader(std::span<const std::string> paths, const reader_options& options)
    : state_{std::make_unique<state>(paths, options)} {}
trace_reader::trace_reader(trace_reader&&) noexcept = default;
trace_reader& trace_reader::operator=(trace_reader&&) noexcept = default;
trace_reader::~trace_reader() = default;

trace_reader::iterator trace_reader::begin() {
  if (at_end()) advance();
  iterator first;
  first.reader_ = this;
  return first;
}

void trace_reader::advance() {
  do {
    current_.event_ = state_->events.next();
  } while (!at_end() && current_.event_->schema->bookkeeping && !state_->bookkeeping);
}

const std::vector<std::string>& trace_reader::damage() const { return state_->damage; }
const std::vector<std::string>& trace_reader::warnings() const { return state_->warnings; }

std::uint64_t trace_reader::events_lost() const { return etl::events_lost(state_->source.files()); }

}  // namespace evtrace::inline v1
