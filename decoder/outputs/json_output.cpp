// JSON Lines: one object an event.

#include "decoder/outputs/event_format.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::decode {
namespace {

struct json_frame {
  std::string identity;
  std::vector<std::string> keys;
  std::string units;
  bool units_vary;
};

json_frame render_json_frame(const decoded_event& event) {
  const etl::event_header& header = event.header();
  text_buffer out;
  out << R"(,"provider":)" << json_string{event.provider_label()} << R"(,"provider_id":")"
      << event.provider() << R"(","event":)" << json_string{event.name_label()} << R"(,"id":)"
      << header.descriptor.id << R"(,"version":)" << header.descriptor.version << R"(,"level":)"
      << header.descriptor.level << R"(,"task":)" << header.descriptor.task << R"(,"opcode":)"
      << header.descriptor.opcode << R"(,"channel":)" << header.descriptor.channel
      << R"(,"keywords":")";
  out.hex(header.descriptor.keywords) << '"';
  if (event.schema->origin == schema_origin::classic)
    out << R"(,"class":")" << event.schema->event_class << '"';
  if (const model::statement* const statement = event.schema->statement;
      statement != nullptr && event.schema->fields_known) {
    out << R"(,"file":)" << json_string{statement->file} << R"(,"line":)" << statement->line
        << R"(,"function":)" << json_string{statement->function};
  }
  if (event.schema->bookkeeping) out << R"(,"bookkeeping":true)";
  return {std::string{out.view()}, json_keys(*event.schema), json_units(event),
          units_vary(*event.schema)};
}

class json_output final : public event_format {
 public:
  [[nodiscard]] std::unique_ptr<event_format> twin() const override {
    return std::make_unique<json_output>();
  }

  void print(text_buffer& out, const decoded_event& event, std::uint32_t /*depth*/) override {
    const json_frame& frame = frames_.get(event, [&] { return render_json_frame(event); });
    const etl::event_header& header = event.header();
    times_.append(out << R"({"time":")", event.record.time);
    out << R"(","time_ns":)" << unix_nanoseconds(event.record.time) << frame.identity
        << R"(,"pid":)" << json_id{header.process_id} << R"(,"tid":)" << json_id{header.thread_id}
        << R"(,"processor":)" << event.record.processor;
    if (const auto [process, thread] = event.extras->written_by; thread != etl::no_id)
      out << R"(,"written_by":{"pid":)" << json_id{process} << R"(,"tid":)" << thread << '}';
    if (!event.process_name().empty()) out << R"(,"process":)" << json_string{event.process_name()};
    if (!event.thread_name().empty()) out << R"(,"thread":)" << json_string{event.thread_name()};
    if (header.activity != guid{}) out << R"(,"activity":")" << header.activity << '"';
    if (const auto related = event.related_activity())
      out << R"(,"related_activity":")" << *related << '"';
    if (const auto trace = event.trace()) out << R"(,"trace_id":")" << *trace << '"';
    if (event.schema->has_message()) out << R"(,"message":)" << json_string{values_.message(event)};
    append_json_fields(out << R"(,"fields":{)", event, frame.keys, values_);
    frame.units_vary ? out << '}' << json_units(event) : out << '}' << frame.units;
    append_json_extras(out, event);
    out << "}\n";
  }

 private:
  type_cache<json_frame> frames_;
  value_formatter values_;
  time_formatter times_;
};

}  // namespace

std::unique_ptr<event_format> make_json_output(const output_options& /*options*/) {
  return std::make_unique<json_output>();
}

}  // namespace evtrace::inline v1::decode
