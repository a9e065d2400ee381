#include "views/spans/span_json.hpp"

#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::views {
namespace {

using decode::json_string;
using decode::text_buffer;

text_buffer& append_id(text_buffer& out, const guid& id) {
  return id != guid{} ? out << '"' << id << '"' : out << "null";
}

}  // namespace

void span_json::append_fields(text_buffer& out, const decode::decoded_event& event,
                              std::size_t count) {
  const auto& keys = keys_.get(event, [&] { return decode::json_keys(*event.schema); });
  append_json_fields(out << '{', event, std::span{keys}.first(count), values_);
  out << '}';
}

void span_json::append(text_buffer& out, const analysis::span& found, analysis::span_ends ends) {
  if (found.kind == nullptr) {
    out << R"("provider":null,"name":null)";
  } else {
    names_.resize(std::max(names_.size(), found.kind->index + 1));
    std::string& names = names_[found.kind->index];
    if (names.empty()) {
      text_buffer text;
      text << R"("provider":)" << json_string{found.kind->provider} << R"(,"name":)"
           << json_string{found.kind->name};
      names = text.view();
    }
    out << names;
  }
  out << R"(,"start_ns":)";
  found.state != analysis::span_state::start_missing ? out << clock_.since_1970(found.time.start)
                                                     : out << "null";
  out << R"(,"duration_ns":)";
  found.duration() && found.kind != nullptr ? out << found.time.length() : out << "null";
  out << R"(,"pid":)" << decode::json_id{found.thread.process} << R"(,"tid":)"
      << decode::json_id{found.thread.thread};
  append_id(append_id(out << R"(,"activity":)", found.activity) << R"(,"parent":)", found.parent);
  out << R"(,"state":")" << (found.kind != nullptr ? state_name(found.state) : "activity") << '"';
  if (found.state == analysis::span_state::start_missing)
    out << R"(,"stop_ns":)" << clock_.since_1970(found.time.end);
  if (!found.duration() && found.ran_throughout()) out << R"(,"age_ns":)" << found.time.length();
  if (found.shift != 0) out << R"(,"clock_shift_ns":)" << found.shift;

  out << R"(,"fields":)";
  if (ends.start != nullptr) {
    decoded_.decode(*ends.start);
    append_fields(out, decoded_, decoded_.top_level.size());
  } else {
    out << "null";
  }
  out << R"(,"result":)";
  if (ends.stop == nullptr) {
    out << "null";
    return;
  }
  const std::size_t count = decoded_.decode(*ends.stop).result_fields();
  append_fields(out, decoded_, count);
  if (count != decoded_.top_level.size())
    append_json(out << R"(,"ended":)", decoded_.field(count), *decoded_.schema, values_);
}

void span_json::append_event(text_buffer& out, const decode::event& event,
                             analysis::nanoseconds shift) {
  decoded_.decode(event);
  const etl::event_header& header = decoded_.header();
  out << R"({"time_ns":)" << clock_.since_1970(event.time + shift) << R"(,"provider":)"
      << json_string{decoded_.provider_label()} << R"(,"event":)"
      << json_string{decoded_.name_label()} << R"(,"level":)" << header.descriptor.level
      << R"(,"pid":)" << decode::json_id{header.process_id} << R"(,"tid":)"
      << decode::json_id{header.thread_id};
  if (decoded_.schema->has_message())
    out << R"(,"message":)" << json_string{values_.message(decoded_)};
  append_fields(out << R"(,"fields":)", decoded_, decoded_.top_level.size());
  out << '}';
}

}  // namespace evtrace::inline v1::views
