// One line an event: time, level, process and thread, provider and event, message, other fields.

#include <unordered_map>

#include "base/model/levels.hpp"
#include "decoder/outputs/event_format.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::array<std::string_view, model::standard_levels.size()> level_colours{
    "0", "1;31", "31", "33", "32", "34"};

/// What is the same for all events of one type.
struct text_frame {
  std::string level;
  std::string title;
  std::vector<std::string> labels;  ///< Empty for a field that the message shows.
};

class text_output final : public event_format {
 public:
  explicit text_output(const output_options& options) : options_{options} {}

  [[nodiscard]] std::unique_ptr<event_format> twin() const override {
    return std::make_unique<text_output>(options_);
  }

  std::uint32_t depth_of(const event& statement) override {
    const scope_edge edge = statement.type->schema->statement->scope;
    const std::uint64_t thread =
        std::uint64_t{statement.writer->process} << 32 | statement.writer->thread;
    const auto known =
        edge == scope_edge::enter ? depths_.try_emplace(thread).first : depths_.find(thread);
    if (known == depths_.end()) return 0;
    const std::uint32_t depth = edge == scope_edge::leave ? --known->second : known->second;
    if (edge == scope_edge::enter) ++known->second;
    if (known->second == 0) depths_.erase(known);
    return depth;
  }

  void print(text_buffer& out, const decoded_event& event, std::uint32_t depth) override {
    const event_schema& schema = *event.schema;
    if (schema.bookkeeping && !options_.bookkeeping) return;
    const text_frame& frame = frames_.get(event, [&] { return render_frame(event); });
    times_.append(out, event.record.time);
    out << frame.level << writer_text(event) << frame.title;
    if (schema.statement != nullptr) {
      write_statement(out, event, depth);
    } else if (!schema.message.empty()) {
      out << ' ' << terminal_text{values_.message(event)};
    }
    for (std::size_t i = 0; i < event.top_level.size(); ++i) {
      const field_value& value = event.field(i);
      if (frame.labels[i].empty() || value.is_hidden()) continue;
      out << frame.labels[i];
      if (value.field->notes.unit.empty() && append_if_decimal(out, value)) continue;
      out << terminal_text{values_.text_with_units(value, schema), is_quoted_in_text(value)};
    }
    if (!event.fits()) [[unlikely]]
      write_undecoded(out, event);
    if (event.header().activity != guid{}) out << activity_label_ << event.header().activity;
    if (const auto related = event.related_activity()) out << related_label_ << *related;
    if (const auto trace = event.trace()) out << trace_label_ << *trace;
    out << '\n';
    for (const stack_frame& call : event.stack())
      out << "    " << terminal_text{call.text()} << (call.inlined ? " (inlined)\n" : "\n");
  }

 private:
  [[nodiscard]] std::string paint(std::string_view colour, std::string_view text) const {
    text_buffer escaped;
    escaped << terminal_text{text};
    return options_.colour ? fmt::format("\x1B[{}m{}\x1B[0m", colour, escaped.view())
                           : std::string{escaped.view()};
  }

  [[nodiscard]] std::string label(const std::string& name) const {
    return " " + paint("2", name + "=");
  }

  [[nodiscard]] text_frame render_frame(const decoded_event& event) const {
    const std::uint8_t level = event.header().descriptor.level;
    text_frame frame;
    frame.level =
        " " +
        (level < level_colours.size()
             ? paint(level_colours[level], fmt::format("{:<8}", model::standard_levels[level].word))
             : fmt::format("{:<8}", level)) +
        " ";
    frame.title = " " + paint("36", event.provider_label()) + "/" + paint("1", event.name_label());
    const event_schema& schema = *event.schema;
    if (schema.statement != nullptr && schema.fields_known) {
      frame.title = fmt::format(
          " {} {}", paint("36", event.provider_label()),
          paint("2", std::string{trim(schema.name + " " + schema.statement->function)}));
    }
    if (schema.has_message()) frame.title += ':';
    std::string_view mentioned;
    for (std::size_t i = 0; i < schema.fields.size(); ++i) {
      const model::field& field = schema.fields[i];
      // A message names a variant by its first alternative.
      if (schema.message.mentions(i)) mentioned = field.notes.label;
      const bool left_out = schema.statement != nullptr || schema.message.mentions(i) ||
                            (!mentioned.empty() && mentioned == field.notes.label);
      frame.labels.push_back(left_out ? "" : label(field.label()));
    }
    return frame;
  }

  std::string_view writer_text(const decoded_event& event) {
    const etl::event_header& header = event.header();
    if (std::exchange(last_writer_, event.writer->index) == event.writer->index) [[likely]]
      return writer_.view();
    writer_.clear();
    writer_ << terminal_text{event.process_name()} << '['
            << static_cast<std::int32_t>(header.process_id) << "] ";
    // A thread that nobody named has its process's name, cut to 15 bytes.
    if (event.thread_name() != event.process_name().substr(0, 15))
      writer_ << terminal_text{event.thread_name()};
    return (writer_ << '[' << static_cast<std::int32_t>(header.thread_id) << ']').view();
  }

  void write_statement(text_buffer& out, const decoded_event& event, std::size_t depth) {
    constexpr std::size_t deepest_indent = 40;
    std::string_view message = values_.message(event);
    if (message.ends_with('\n')) message.remove_suffix(1);
    const std::size_t indent = 1 + 2 * std::min(depth, deepest_indent);
    std::fill_n(out.extend(indent), indent, ' ');
    out << terminal_text{message};
  }

  void write_undecoded(text_buffer& out, const decoded_event& event) const {
    if (event.unfit != nullptr) out << label("missing_from") << terminal_text{event.unfit->name};
    if (event.schema->name == "ManifestData") {
      out << label("bytes") << event.undecoded.size();
    } else if (!event.undecoded.empty()) {
      (out << label(event.schema->fields_known ? "undecoded" : "payload") << "0x")
          .hex_bytes(event.undecoded);
    }
  }

  output_options options_;
  std::string activity_label_ = label("activity");
  std::string related_label_ = label("related");
  std::string trace_label_ = label("trace");
  type_cache<text_frame> frames_;
  value_formatter values_;
  time_formatter times_;
  std::optional<std::uint32_t> last_writer_;
  text_buffer writer_;
  /// Of the threads that are inside a scope.
  std::unordered_map<std::uint64_t, std::uint32_t> depths_;
};

}  // namespace

std::unique_ptr<event_format> make_text_output(const output_options& options) {
  return std::make_unique<text_output>(options);
}

}  // namespace evtrace::inline v1::decode
