#include "session/collecting/ending_marker.hpp"

namespace evtrace::inline v1::collect {

/// Otherwise a span that `exit` left open would seem to hang for as long as the session runs. A
/// session that ends with its program needs no such record, so each waits a moment.
void ending_marker::mark_exits(std::span<const std::uint32_t> processes) {
  constexpr std::uint64_t exit_mark_delay_ns = 250'000'000;
  for (const std::uint32_t process : processes)
    unmarked_exits_.emplace_back(process, output_.now());
  for (; !unmarked_exits_.empty(); unmarked_exits_.pop_front()) {
    const auto [process, time] = unmarked_exits_.front();
    if (output_.now() < time + exit_mark_delay_ns) return;
    output_.add_record(process, model::session_event::process_exited,
                       output_.anchor().filetime_of(time));
  }
}

void ending_marker::mark(const process_endings& endings) {
  for (const auto& [token, process] : endings.replaced) {
    spans_.for_each_of(process, [this, ended = token](open_span_list::entry& open) {
      if (open.token == ended) spans_.give_up(open);
    });
  }
  mark_exits(endings.normal);
  for (const std::uint32_t process : endings.normal) forget_spans_of(process);
  for (const process_ending& ending : endings.abnormal) {
    output_.add_record(ending.process_id, model::session_event::process_ended,
                       bytes_of(ending.name), '\0', ending.process_id, ending.signal,
                       ending.exit_status, bytes_of(ending.how()), '\0');
    if (is_crash(ending.signal)) output_.note_crash();
    if (hooks_.after_ending) hooks_.after_ending(ending, output_.now());
    forget_spans_of(ending.process_id);
  }
  // Until the records are safe, a recovery must find the processes' entries.
  if (!endings.abnormal.empty()) {
    output_.commit();
    output_.wait();
  }
}

void ending_marker::forget_spans_of(std::uint32_t process) {
  spans_.for_each_of(process, [this](open_span_list::entry& open) { spans_.give_up(open); });
}

}  // namespace evtrace::inline v1::collect
