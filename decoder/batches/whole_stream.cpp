#include "decoder/batches/whole_stream.hpp"

#include "decoder/batches/record_batch.hpp"
#include "support/pipeline.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// Reading takes one thread at a time, and cannot keep more than so many busy.
constexpr std::size_t most_printing_threads = 8;

/// Aligned, so that no two threads write to one cache line.
struct alignas(128) reading_thread {
  record_batch batch;
  decoded_event event;
};

struct printing_thread : reading_thread {
  std::unique_ptr<printing_output> format;
  text_buffer text;
  std::vector<const learned_record*> with_gaps;

  void print_batch(event_stream& events) {
    text.clear();
    with_gaps.clear();
    for (const auto& [record, selected, depth] : batch.entries()) {
      decode_record(record, event);
      if (schema_gaps::has_gap(event)) with_gaps.push_back(&record);
      if (!selected.passes()) continue;
      events.add_symbols(event);
      format->print(text, event, depth);
    }
  }
};

}  // namespace

void visit_events(event_stream& events, event_filter& filter, const event_visitor& visit,
                  const std::function<void()>& now_and_then) {
  // On one core, batches would only add a copy of each record.
  if (usable_cores() == 1) {
    for (std::size_t count = 0; const decoded_event* const event = events.next(); ++count) {
      if (count % 4096 == 0) now_and_then();
      visit(*event, filter.select(*event));
    }
    return;
  }
  std::vector<reading_thread> threads(2);
  const auto fill = [&](std::size_t thread) {
    now_and_then();
    return threads[thread].batch.fill(events, filter);
  };
  const auto deliver = [&](std::size_t thread) {
    auto& [batch, event] = threads[thread];
    for (const record_batch::entry& next : batch.entries()) {
      decode_record(next.record, event);
      events.add_symbols(event);
      events.count_gaps(event);
      visit(event, next.selected);
    }
  };
  run_pipeline(threads.size(), {fill, [](std::size_t) {}, deliver});
  events.give_closing_warnings();
}

std::uint64_t print_events(event_stream& events, event_filter& filter, printing_output& format,
                           output_driver& file, const std::function<void()>& now_and_then) {
  std::vector<printing_thread> threads(std::min(usable_cores(), most_printing_threads));
  std::uint64_t passed = 0;
  const auto fill = [&](std::size_t thread) {
    now_and_then();
    const bool has_more = threads[thread].batch.fill(events, filter);
    for (auto& [record, selected, depth] : threads[thread].batch.entries()) {
      if (!selected.passes()) continue;
      ++passed;
      depth = format.depth_of(record);
    }
    return has_more;
  };
  const auto work = [&](std::size_t thread) {
    // Made on its own thread, which keeps its memory apart from the others'.
    if (!threads[thread].format) threads[thread].format = format.twin();
    threads[thread].print_batch(events);
  };
  const auto deliver = [&](std::size_t thread) {
    printing_thread& own = threads[thread];
    for (const learned_record* record : own.with_gaps) {
      decode_record(*record, own.event);
      events.count_gaps(own.event);
    }
    file.append(own.text.view());
  };
  run_pipeline(threads.size(), {fill, work, deliver});
  events.give_closing_warnings();
  return passed;
}

}  // namespace evtrace::inline v1::decode
