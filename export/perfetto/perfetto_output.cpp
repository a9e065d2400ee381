#include "export/perfetto/perfetto_output.hpp"

#include <utility>

#include "analysis/span_matcher.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::exports {
namespace {

using namespace analysis;
using namespace decode;

struct thread_track {
  std::string name;

  /// The outermost slices so far, oldest first. A new slice may enclose them, but not cut one.
  std::deque<std::pair<std::int64_t, std::int64_t>> slices;

  bool take(std::int64_t begin, std::int64_t end) {
    constexpr std::size_t remembered = 256;
    const auto inside =
        std::ranges::lower_bound(slices, begin, {}, [](const auto& slice) { return slice.first; });
    if (inside != slices.begin() && std::prev(inside)->second > begin) return false;
    slices.erase(inside, slices.end());
    slices.emplace_back(begin, end);
    if (slices.size() > remembered) slices.pop_front();
    return true;
  }
};

class perfetto_output final : public event_output {
 public:
  void begin(text_buffer& out) override { out << R"({"displayTimeUnit":"ns","traceEvents":[)"; }

  void write(text_buffer& out, const decoded_event& event) override {
    if (!origin_) origin_ = event.record->time;
    if (event.schema->bookkeeping) return;
    name_tracks(out, event);
    const scope_edge edge = edge_of(event);
    if (edge == scope_edge::enter) {
      write_unfinished(out, spans_.start(event));
      return;
    }
    if (const std::optional<open_span> span =
            edge == scope_edge::leave ? spans_.stop(event) : std::nullopt) {
      write_span(out, *span, event);
      return;
    }
    const std::string name = event.schema->statement != nullptr
                                 ? std::string{values_.message(event)}
                                 : event.name_label();
    open_entry(out, 'i', name, event.provider_label(), event.header().process_id,
               event.header().thread_id, since_origin(event.record->time));
    append_details(out << R"(,"s":"t","args":)", event) << '}';
  }

  void end(text_buffer& out) override {
    write_unfinished(out, spans_.take_unfinished());
    out << "\n],\"otherData\":{\"start\":\"";
    if (origin_) time_formatter{}.append(out, *origin_);
    out << "\"}}\n";
  }

 private:
  [[nodiscard]] std::int64_t since_origin(moment time) const {
    return nanoseconds_between(*origin_, time);
  }

  static void append_microseconds(text_buffer& out, std::int64_t nanoseconds) {
    out << fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
  }

  void open_entry(text_buffer& out, char phase, std::string_view name, std::string_view category,
                  std::uint32_t process, std::uint32_t thread, std::int64_t time) {
    out << (std::exchange(any_, true) ? ",\n" : "\n") << R"({"ph":")" << phase << R"(","name":)"
        << json_string{name} << R"(,"cat":)" << json_string{category} << R"(,"pid":)" << process
        << R"(,"tid":)" << thread << R"(,"ts":)";
    append_microseconds(out, time);
  }

  void open_async(text_buffer& out, char phase, const open_span& span, std::uint32_t thread,
                  std::int64_t time, std::uint64_t id) {
    open_entry(out, phase, span.name, span.provider, span.thread.process.id, thread, time);
    out << R"(,"id":)" << id << R"(,"args":)";
  }

  void write_unfinished(text_buffer& out, const std::vector<open_span>& spans) {
    for (const open_span& span : spans) {
      open_async(out, 'b', span, span.thread.id, since_origin(span.time), ++async_id_);
      append_start(out, span) << '}';
    }
  }

  void name_tracks(text_buffer& out, const decoded_event& event) {
    constexpr std::size_t most_tracks = 1 << 14;
    if (threads_.size() > most_tracks) threads_.clear();
    const etl::event_header& header = event.header();
    const auto state = [&](const char* kind, std::string& known, std::string_view name) {
      if (name.empty() || name == known) return;
      known = name;
      open_entry(out, 'M', kind, "__metadata", header.process_id, header.thread_id, 0);
      out << R"(,"args":{"name":)" << json_string{name} << "}}";
    };
    const thread_key thread = thread_of(*event.record).in_any_file();
    state("process_name", threads_[{thread.process, UINT32_MAX}].name, event.process_name());
    state("thread_name", threads_[thread].name, event.thread_name());
  }

  text_buffer& append_details(text_buffer& out, const decoded_event& event) {
    const auto& keys = keys_.get(event, [&] { return json_keys(*event.schema); });
    append_json_fields(out << R"({"fields":{)", event, keys, values_);
    out << '}';
    if (event.schema->has_message()) out << R"(,"message":)" << json_string{values_.message(event)};
    if (event.header().activity != guid{})
      out << R"(,"activity":")" << event.header().activity << '"';
    append_json_extras(out, event);
    return out << '}';
  }

  text_buffer& append_start(text_buffer& out, const open_span& span) {
    span.start->restore(start_);
    return append_details(out, start_);
  }

  /// One that moves between threads, or overlaps another without nesting, gets a track of its own.
  void write_span(text_buffer& out, const open_span& span, const decoded_event& stop) {
    const std::int64_t begin = since_origin(span.time);
    const std::int64_t end = std::max(begin, since_origin(stop.record->time));
    const thread_key& thread = span.thread;
    if (thread.id == stop.header().thread_id && threads_[thread.in_any_file()].take(begin, end)) {
      open_entry(out, 'X', span.name, span.provider, thread.process.id, thread.id, begin);
      append_microseconds(out << R"(,"dur":)", end - begin);
      append_start(out << R"(,"args":{"start":)", span);
      append_details(out << R"(,"stop":)", stop) << "}}";
    } else {
      open_async(out, 'b', span, thread.id, begin, ++async_id_);
      append_start(out << R"({"start":)", span) << "}}";
      open_async(out, 'e', span, stop.header().thread_id, end, async_id_);
      append_details(out << R"({"stop":)", stop) << "}}";
    }
  }

  std::optional<moment> origin_;
  bool any_ = false;
  std::uint64_t async_id_ = 0;
  std::map<thread_key, thread_track> threads_;
  span_matcher spans_{span_matcher::starts::kept};
  per_schema_cache<std::vector<std::string>> keys_;
  value_formatter values_;
  decoded_event start_;
};

}  // namespace

std::unique_ptr<event_output> make_perfetto_output(const output_options& /*options*/) {
  return std::make_unique<perfetto_output>();
}

}  // namespace evtrace::inline v1::exports
