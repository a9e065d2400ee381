#include "views/spans/span_json.hpp"

#include "decoder/events/span_edges.hpp"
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
    ends.start->restore(first_);
    append_fields(out, first_, first_.top_level.size());
  } else {
    out << "null";
  }
  out << R"(,"result":)";
  if (ends.stop == nullptr) {
    out << "null";
    return;
  }
  const std::size_t count = result_fields(*ends.stop);
  append_fields(out, *ends.stop, count);
  if (count != ends.stop->top_level.size())
    append_json(out << R"(,"ended":)", ends.stop->field(count), *ends.stop->schema, values_);
}

void span_json::append(text_buffer& out, const analysis::kept_span& found) {
  if (found.stop) found.stop->restore(second_);
  append(out, found, {found.start.get(), found.stop ? &second_ : nullptr});
}

void span_json::append_event(text_buffer& out, const decode::kept_event& event,
                             analysis::nanoseconds shift) {
  event.restore(first_);
  const etl::event_header& header = first_.header();
  out << R"({"time_ns":)"
      << (shift == 0 ? decode::unix_nanoseconds(first_.record->time)
                     : clock_.since_1970(clock_.of(first_.record->time) + shift))
      << R"(,"provider":)" << json_string{first_.provider_label()} << R"(,"event":)"
      << json_string{first_.name_label()} << R"(,"level":)" << header.descriptor.level
      << R"(,"pid":)" << decode::json_id{header.process_id} << R"(,"tid":)"
      << decode::json_id{header.thread_id};
  if (first_.schema->has_message()) out << R"(,"message":)" << json_string{values_.message(first_)};
  append_fields(out << R"(,"fields":)", first_, first_.top_level.size());
  out << '}';
}

}  // namespace evtrace::inline v1::views
