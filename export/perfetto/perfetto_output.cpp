#include "export/perfetto/perfetto_output.hpp"

#include <cmath>
#include <deque>
#include <utility>

#include "analysis/spans/span_tracker.hpp"
#include "analysis/statistics/counters.hpp"
#include "decoder/events/span_edges.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/json_fields.hpp"
#include "export/perfetto/json_flows.hpp"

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
  explicit perfetto_output(std::span<const etl::trace_file> files)
      : spans_{files, span_tracker::starts::kept,
               [this](const span& found, span_ends ends) { write_span(*out_, found, ends); }} {}

  void begin(text_buffer& out) override { out << R"({"displayTimeUnit":"ns","traceEvents":[)"; }

  void write(text_buffer& out, const decoded_event& event) override {
    if (!event.schema->bookkeeping) name_tracks(out, event);
    pass_over(out, event, {});
    if (event.schema->bookkeeping || edge_of(event) != scope_edge::none) return;
    const field_value* const sample = finite_counter_value(event);
    sample != nullptr ? write_sample(out, event, *sample) : write_instant(out, event);
  }

  void pass_over(text_buffer& out, const decoded_event& event, selection why) override {
    out_ = &out;
    const span* const begun = spans_.add(event, why);
    if (begun != nullptr && why.passes() && spans_.last_owner() != nullptr)
      flows_.add(*spans_.last_owner(), *begun);
  }

  void end(text_buffer& out) override {
    const bool has_events = std::exchange(out_, &out) != nullptr;
    spans_.finish();
    out << "\n],\"otherData\":{\"start\":\"";
    if (has_events) time_formatter{}.append(out, spans_.clock().origin);
    out << "\"}}\n";
  }

 private:
  static void append_microseconds(text_buffer& out, nanoseconds time) {
    time = std::max<nanoseconds>(time, 0);
    out << fmt::format("{}.{:03}", time / 1000, time % 1000);
  }

  void open_entry(text_buffer& out, char phase, std::string_view name, std::string_view category,
                  std::uint32_t process, std::uint32_t thread, std::int64_t time) {
    out << (std::exchange(any_, true) ? ",\n" : "\n") << R"({"ph":")" << phase << R"(","name":)"
        << json_string{name} << R"(,"cat":)" << json_string{category} << R"(,"pid":)" << process
        << R"(,"tid":)" << thread << R"(,"ts":)";
    append_microseconds(out, time);
  }

  void open_entry(text_buffer& out, char phase, const span& found, std::uint32_t thread,
                  nanoseconds time) {
    open_entry(out, phase, found.kind->name, found.kind->provider, found.thread.process, thread,
               time);
  }

  void write_instant(text_buffer& out, const decoded_event& event, const span* of_span = nullptr) {
    const std::string name = event.schema->statement != nullptr
                                 ? std::string{values_.message(event)}
                                 : event.name_label();
    open_entry(out, 'i', name, event.provider_label(), event.header().process_id,
               event.header().thread_id, spans_.clock().of(event.record->time));
    append_details(out << R"(,"s":"t","args":)", event, of_span) << '}';
  }

  void write_sample(text_buffer& out, const decoded_event& event, const field_value& value) {
    open_entry(out, 'C', event.name_label(), event.provider_label(), event.header().process_id,
               event.header().thread_id, spans_.clock().of(event.record->time));
    out << fmt::format(R"(,"args":{{"value":{}}}}})", number_of(value));
  }

  /// A flow holds on to a slice of a thread, so a span that has none gets a mark there.
  void write_flows(text_buffer& out, const span& found, const json_flows::ends& ends,
                   bool is_on_thread) {
    const auto [recording, process, thread] = found.thread;
    if (!is_on_thread) {
      open_entry(out, 'i', found.kind->name + " begins", found.kind->provider, process, thread,
                 found.time.start);
      out << R"(,"s":"t"})";
    }
    const auto write_end = [&](char phase, std::uint64_t id) {
      open_entry(out, phase, "child", "flow", process, thread, found.time.start);
      out << R"(,"id":)" << id << (phase == 'f' ? R"(,"bp":"e"})" : "}");
    };
    if (ends.has_incoming) write_end('f', found.serial);
    for (const std::uint64_t id : ends.outgoing) write_end('s', id);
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

  text_buffer& append_details(text_buffer& out, const decoded_event& event,
                              const span* incomplete = nullptr) {
    const auto& keys = keys_.get(event, [&] { return json_keys(*event.schema); });
    append_json_fields(out << R"({"fields":{)", event, keys, values_);
    out << '}';
    if (event.schema->has_message()) out << R"(,"message":)" << json_string{values_.message(event)};
    if (event.header().activity != guid{})
      out << R"(,"activity":")" << event.header().activity << '"';
    if (incomplete != nullptr) out << R"(,"state":")" << state_name(incomplete->state) << '"';
    append_json_extras(out, event);
    return out << '}';
  }

  void write_span(text_buffer& out, const span& found, span_ends ends) {
    const auto flows = flows_.take(found);
    if (!found.selected) return;
    const bool is_on_thread = write_ends(out, found, ends);
    if (flows) write_flows(out, found, *flows, is_on_thread);
  }

  /// Returns whether it has become a slice of its thread.
  bool write_ends(text_buffer& out, const span& found, span_ends ends) {
    if (ends.start != nullptr) {
      ends.start->restore(start_);
      // It may lie before the filters' time.
      if (!threads_.contains(thread_of(*start_.record).in_any_file())) name_tracks(out, start_);
    }
    if (found.duration()) return write_slice(out, found, *ends.stop);
    if (found.ran_throughout()) {
      open_entry(out, 'b', found, found.thread.thread, found.time.start);
      append_details(out << R"(,"id":)" << ++async_id_ << R"(,"args":)", start_, &found) << '}';
      return false;
    }
    // Any slice would have a length, and this one's is not known.
    if (ends.start != nullptr) write_instant(out, start_, &found);
    if (ends.stop != nullptr) write_instant(out, *ends.stop, &found);
    return false;
  }

  /// One that moves between threads, or overlaps another without nesting, gets a track of its own.
  bool write_slice(text_buffer& out, const span& found, const decoded_event& stop) {
    const auto [begin, end] = found.time;
    const std::uint32_t thread = found.thread.thread;
    if (!found.is_one_event && thread == stop.header().thread_id &&
        threads_[thread_of(*start_.record).in_any_file()].take(begin, end)) {
      open_entry(out, 'X', found, thread, begin);
      append_microseconds(out << R"(,"dur":)", end - begin);
      append_details(out << R"(,"args":{"start":)", start_);
      append_details(out << R"(,"stop":)", stop) << "}}";
      return true;
    }
    open_entry(out, 'b', found, thread, begin);
    out << R"(,"id":)" << ++async_id_;
    if (!found.is_one_event) append_details(out << R"(,"args":{"start":)", start_) << '}';
    out << '}';
    open_entry(out, 'e', found, stop.header().thread_id, end);
    append_details(out << R"(,"id":)" << async_id_ << R"(,"args":{"stop":)", stop) << "}}";
    return false;
  }

  json_flows flows_;
  text_buffer* out_ = nullptr;
  bool any_ = false;
  std::uint64_t async_id_ = 0;
  std::map<thread_key, thread_track> threads_;
  span_tracker spans_;
  per_schema_cache<std::vector<std::string>> keys_;
  value_formatter values_;
  decoded_event start_;
};

}  // namespace

std::unique_ptr<event_output> make_perfetto_output(std::span<const etl::trace_file> files) {
  return std::make_unique<perfetto_output>(files);
}

}  // namespace evtrace::inline v1::exports
