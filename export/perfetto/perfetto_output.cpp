// Chrome's trace-event JSON, which Perfetto's viewer and speedscope open.

#include <utility>

#include "analysis/span_matcher.hpp"
#include "decoder/outputs/event_output.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::decode {
namespace {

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
    std::string details = details_of(event);
    if (edge == scope_edge::enter) {
      write_unfinished(out, spans_.start(event, std::move(details)));
      return;
    }
    if (const std::optional<open_span> span =
            edge == scope_edge::leave ? spans_.stop(event) : std::nullopt) {
      write_span(out, *span, event, details);
      return;
    }
    const std::string name =
        event.schema->wpp != nullptr ? std::string{values_.message(event)} : event.name_label();
    open_entry(out, 'i', name, event.provider_label(), event.header().process_id,
               event.header().thread_id, since_origin(event.record->time));
    out << R"(,"s":"t","args":)" << details << '}';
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

  text_buffer& open_async(text_buffer& out, char phase, const open_span& span, std::uint32_t thread,
                          std::int64_t time, std::uint64_t id) {
    open_entry(out, phase, span.name, span.provider, span.process, thread, time);
    return out << R"(,"id":)" << id << R"(,"args":)";
  }

  void write_unfinished(text_buffer& out, const std::vector<open_span>& spans) {
    for (const open_span& span : spans) {
      open_async(out, 'b', span, span.thread, since_origin(span.time), ++async_id_)
          << span.details << '}';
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
    state("process_name", threads_[{header.process_id, UINT32_MAX}].name, event.process_name);
    state("thread_name", threads_[{header.process_id, header.thread_id}].name, event.thread_name);
  }

  std::string details_of(const decoded_event& event) {
    details_.clear();
    const auto& keys = keys_.get(event, [&] { return json_keys(*event.schema); });
    append_json_fields(details_ << R"({"fields":{)", event, keys, values_);
    details_ << '}';
    if (event.schema->has_message())
      details_ << R"(,"message":)" << json_string{values_.message(event)};
    if (event.header().activity != guid{})
      details_ << R"(,"activity":")" << event.header().activity << '"';
    append_json_extras(details_, event);
    return std::string{(details_ << '}').view()};
  }

  /// One that moves between threads, or overlaps another without nesting, gets a track of its own.
  void write_span(text_buffer& out, const open_span& span, const decoded_event& stop,
                  std::string_view stop_details) {
    const std::int64_t begin = since_origin(span.time);
    const std::int64_t end = std::max(begin, since_origin(stop.record->time));
    if (span.thread == stop.header().thread_id &&
        threads_[{span.process, span.thread}].take(begin, end)) {
      open_entry(out, 'X', span.name, span.provider, span.process, span.thread, begin);
      append_microseconds(out << R"(,"dur":)", end - begin);
      out << R"(,"args":{"start":)" << span.details << R"(,"stop":)" << stop_details << "}}";
    } else {
      open_async(out, 'b', span, span.thread, begin, ++async_id_)
          << R"({"start":)" << span.details << "}}";
      open_async(out, 'e', span, stop.header().thread_id, end, async_id_)
          << R"({"stop":)" << stop_details << "}}";
    }
  }

  std::optional<moment> origin_;
  bool any_ = false;
  std::uint64_t async_id_ = 0;
  std::map<std::pair<std::uint32_t, std::uint32_t>, thread_track> threads_;
  span_matcher spans_;
  per_schema_cache<std::vector<std::string>> keys_;
  value_formatter values_;
  text_buffer details_;
};

}  // namespace

std::unique_ptr<event_output> make_perfetto_output(const output_options& /*options*/) {
  return std::make_unique<perfetto_output>();
}

}  // namespace evtrace::inline v1::decode
