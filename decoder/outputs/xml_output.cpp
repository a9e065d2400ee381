// tracerpt's XML dump, without its padding, trailing spaces and local times.

#include "decoder/outputs/event_format.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::string_view trace_namespace =
    R"( xmlns="http://schemas.microsoft.com/win/2004/08/events/trace")";

/// What is the same for all events of one type.
struct xml_frame {
  std::string opening;
  std::string after_execution;
  std::vector<std::string> data_tags;
  std::string before_message;
  std::string after_message;
};

void append_element(text_buffer& out, std::string_view tag, std::string_view text) {
  out << "\t\t<" << tag << '>' << xml_text{text} << "</" << tag << ">\n";
}

void append_if_any(text_buffer& out, std::string_view tag, std::string_view text) {
  if (!text.empty()) append_element(out, tag, text);
}

std::string render_opening(const decoded_event& event) {
  const etl::event_header& header = event.header();
  const event_schema& schema = *event.schema;
  const bool classic = schema.origin == schema_origin::classic;
  text_buffer out;
  out << "<Event xmlns=\"http://schemas.microsoft.com/win/2004/08/events/event\">\n"
         "\t<System>\n\t\t<Provider";
  if (!classic && schema.fields_known && !schema.provider_name.empty())
    out << " Name=\"" << xml_text{schema.provider_name} << '"';
  if (!classic || !schema.provider_name.empty()) out << " Guid=\"{" << event.provider() << "}\"";
  out << " />\n\t\t<EventID>" << header.descriptor.id << "</EventID>\n\t\t<Version>"
      << header.descriptor.version << "</Version>\n\t\t<Level>" << header.descriptor.level
      << "</Level>\n\t\t<Task>" << header.descriptor.task << "</Task>\n\t\t<Opcode>"
      << header.descriptor.opcode << "</Opcode>\n\t\t<Keywords>";
  out.hex(header.descriptor.keywords) << "</Keywords>\n\t\t<TimeCreated ";
  return std::string{out.view()};
}

void render_rendering_info(const event_schema& schema, xml_frame& frame) {
  const model::descriptor_texts& shown = schema.shown;
  text_buffer before;
  text_buffer after;
  if (schema.origin == schema_origin::classic && !schema.provider_name.empty()) {
    append_if_any(before, "Opcode", shown.opcode);
    append_if_any(before, "Provider", schema.provider_name);
    before << "\t\t<EventName" << trace_namespace << '>' << xml_text{shown.task}
           << "</EventName>\n";
  } else if (schema.origin == schema_origin::tracelogging) {
    append_if_any(before, "Task", schema.name);
  } else if (schema.origin == schema_origin::manifest) {
    append_if_any(before, "Level", shown.level);
    append_if_any(before, "Opcode", shown.opcode);
    if (!shown.keywords.empty()) before << "\t\t<Keywords>\n";
    for (const std::string& keyword : shown.keywords)
      append_if_any(before << '\t', "Keyword", keyword);
    if (!shown.keywords.empty()) before << "\t\t</Keywords>\n";
    append_if_any(before, "Task", shown.task);
    if (!schema.message.empty()) before << "\t\t<Message>";
    if (!schema.message.empty()) after << "</Message>\n";
    append_if_any(after, "Channel", shown.channel);
    append_if_any(after, "Provider", schema.provider_text);
  }
  if (before.size() == 0) return;
  frame.before_message = fmt::format("\t<RenderingInfo Culture=\"en-US\">\n{}", before.view());
  frame.after_message = (after << "\t</RenderingInfo>\n").view();
}

xml_frame render_frame(const decoded_event& event) {
  const event_schema& schema = *event.schema;
  xml_frame frame;
  frame.opening = render_opening(event);
  text_buffer out;
  out << "\" />\n";
  if (schema.channel_name.empty()) out << "\t\t<Channel />\n";
  append_if_any(out, "Channel", schema.channel_name);
  frame.after_execution = (out << "\t\t<Computer />\n\t</System>\n").view();
  for (const model::field& field : schema.fields) {
    out.clear();
    frame.data_tags.emplace_back(
        (out << "\t\t<Data Name=\"" << xml_text{field.name} << "\">").view());
  }
  render_rendering_info(schema, frame);
  return frame;
}

class xml_output final : public event_format {
 public:
  explicit xml_output(const output_options& options) : options_{options} {}

  void begin(text_buffer& out) override { out << "<Events>\n"; }
  void end(text_buffer& out) override { out << "</Events>\n"; }

  [[nodiscard]] std::unique_ptr<event_format> twin() const override {
    return std::make_unique<xml_output>(options_);
  }

  void print(text_buffer& out, const decoded_event& event, std::uint32_t /*depth*/) override {
    const xml_frame& frame = frames_.get(event, [&] { return render_frame(event); });
    write_system(out, event, frame);
    write_payload(out, event, frame);
    out << frame.before_message;
    if (event.schema->origin == schema_origin::manifest) out << xml_text{values_.message(event)};
    out << frame.after_message;
    if (event.schema->origin == schema_origin::classic) [[unlikely]]
      write_class(out, event);
    if (!event.stack().empty()) [[unlikely]]
      write_stack(out, event);
    out << "</Event>\n";
  }

 private:
  void write_system(text_buffer& out, const decoded_event& event, const xml_frame& frame) {
    const etl::event_header& header = event.header();
    out << frame.opening;
    if (options_.raw_times) {
      out << "RawTime=\"" << header.ticks;
    } else {
      times_.append(out << "SystemTime=\"", {event.record.time.filetime});
    }
    out << "\" />\n\t\t<Correlation ActivityID=\"{" << header.activity;
    if (const auto related = event.related_activity())
      out << "}\" RelatedActivityID=\"{" << *related;
    out << "}\" />\n\t\t<Execution ProcessID=\"" << header.process_id << "\" ThreadID=\""
        << header.thread_id << "\" ProcessorID=\"" << event.record.processor;
    if (const byte_view session = event.record.item<etl::item_type::terminal_session>();
        !session.empty()) {
      out << "\" SessionID=\"" << byte_reader{session}.read<std::uint32_t>();
    }
    out << "\" KernelTime=\"";
    if ((header.flags & etl::event_header::private_session) != 0) {
      out << (std::uint64_t{header.user_time} << 32 | header.kernel_time);
    } else {
      const std::uint64_t scale = event.record.milliseconds_per_cpu_tick();
      out << header.kernel_time * scale << "\" UserTime=\"" << header.user_time * scale;
    }
    out << frame.after_execution;
  }

  void write_payload(text_buffer& out, const decoded_event& event, const xml_frame& frame) {
    const event_schema& schema = *event.schema;
    if (schema.statement != nullptr) {
      write_debug_data(out, event);
    } else if (!schema.fields_known) {
      write_bytes(out, event.record.payload);
    } else if (schema.origin == schema_origin::string_only && event.fits()) {
      out << "\t<Data>" << xml_text{values_.plain_text(event.field(0))} << "</Data>\n";
    } else if (!schema.user_data.empty() && event.fits()) {
      write_user_data(out, event);
    } else {
      write_event_data(out, event, frame);
    }
  }

  static void write_bytes(text_buffer& out, byte_view payload) {
    (out << "\t<BinaryEventData>").hex_bytes(payload) << "</BinaryEventData>\n";
  }

  void write_event_data(text_buffer& out, const decoded_event& event, const xml_frame& frame) {
    out << "\t<EventData>\n";
    for (std::size_t i = 0; i < event.top_level.size(); ++i) {
      const field_value& value = event.field(i);
      if (value.form == field_value::shape::scalar && value.field->out != out_type::hidden)
          [[likely]] {
        if (!append_if_decimal(out << frame.data_tags[i], value))
          out << xml_text{values_.text(value, *event.schema)};
        out << "</Data>\n";
      } else {
        write_value(out, value, value.field->name, *event.schema, 2);
      }
    }
    if (event.unfit != nullptr) {
      out << "\t\t<Data Name=\"" << xml_text{event.unfit->name}
          << "\" Type=\"win:ErrorLessData\"></Data>\n";
    }
    if (!event.undecoded.empty()) {
      (out << "\t\t<Data Name=\"win:ExtraPayload\" Type=\"win:ErrorMoreData\">0x")
              .hex_bytes(event.undecoded)
          << "</Data>\n";
    }
    out << "\t</EventData>\n";
  }

  void write_value(text_buffer& out, const field_value& value, std::string_view name,
                   const event_schema& schema, std::size_t depth) {
    if (value.field->out == out_type::hidden) return;
    const std::string indent(depth, '\t');
    if (value.form == field_value::shape::scalar) {
      out << indent << "<Data Name=\"" << xml_text{name} << "\">"
          << xml_text{values_.text(value, schema)} << "</Data>\n";
    } else if (value.form == field_value::shape::structure) {
      out << indent << "<ComplexData Name=\"" << xml_text{name} << "\">\n";
      value.for_each_child([&](const field_value& member) {
        write_value(out, member, member.field->name, schema, depth + 1);
      });
      out << indent << "</ComplexData>\n";
    } else {
      std::size_t index = 0;
      value.for_each_child([&](const field_value& element) {
        const bool alone = element.descendants + 1 == value.descendants;
        write_value(out, element, alone ? std::string{name} : fmt::format("{}[{}]", name, index++),
                    schema, depth);
      });
    }
  }

  void write_debug_data(text_buffer& out, const decoded_event& event) {
    const model::statement& statement = *event.schema->statement;
    out << "\t<DebugData>\n\t\t<SequenceNumber>" << event.record.sequence << "</SequenceNumber>\n";
    append_element(out, "FlagsName", statement.flags_name);
    append_element(out, "LevelName", statement.level_name);
    append_element(out, "Component", statement.component);
    append_element(out, "SubComponent", statement.subcomponent);
    append_element(out, "FileLine", statement.file_line);
    append_element(out, "Function", statement.function);
    append_element(out, "Message", values_.message(event));
    out << "\t</DebugData>\n";
    if (!event.undecoded.empty()) write_bytes(out, event.undecoded);
  }

  void write_user_data(text_buffer& out, const decoded_event& event) {
    out << "\t<UserData>\n\t\t";
    for (const message_template::piece& piece : event.schema->user_data.pieces) {
      out << piece.text;
      if (piece.field == message_template::no_field) continue;
      const field_value& value = event.field(piece.field);
      const std::string_view text = value.form == field_value::shape::scalar
                                        ? values_.plain_text(value)
                                        : values_.text(value, *event.schema);
      // The insert may stand in an attribute, and those have single quotes here.
      for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
        to = text.find('\'', from);
        out << xml_text{text.substr(from, to - from)}
            << (to != std::string_view::npos ? "&apos;" : "");
      }
    }
    out << "\n\t</UserData>\n";
  }

  static void write_stack(text_buffer& out, const decoded_event& event) {
    out << "\t<Stack xmlns=\"urn:evtrace\">\n";
    for (const stack_frame& call : event.stack()) {
      (out << "\t\t<Frame Address=\"").hex(call.address);
      if (!call.module.empty())
        (out << "\" Module=\"" << xml_text{call.module} << "\" Offset=\"").hex(call.offset);
      if (!call.function.empty()) out << "\" Function=\"" << xml_text{call.function};
      if (!call.file.empty())
        out << "\" File=\"" << xml_text{call.file} << "\" Line=\"" << call.line;
      out << (call.inlined ? "\" Inlined=\"true\" />\n" : "\" />\n");
    }
    out << "\t</Stack>\n";
  }

  static void write_class(text_buffer& out, const decoded_event& event) {
    out << "\t<ExtendedTracingInfo" << trace_namespace << ">\n\t\t<EventGuid>{"
        << event.schema->event_class << "}</EventGuid>\n";
    if (byte_reader ids{event.record.items}; event.record.kind == etl::record_kind::instance) {
      out << "\t\t<InstanceID>" << ids.read<std::uint32_t>() << "</InstanceID>\n";
      out << "\t\t<ParentInstanceID>" << ids.read<std::uint32_t>() << "</ParentInstanceID>\n";
    }
    out << "\t</ExtendedTracingInfo>\n";
  }

  output_options options_;
  type_cache<xml_frame> frames_;
  value_formatter values_;
  time_formatter times_;
};

}  // namespace

std::unique_ptr<event_format> make_xml_output(const output_options& options) {
  return std::make_unique<xml_output>(options);
}

}  // namespace evtrace::inline v1::decode
