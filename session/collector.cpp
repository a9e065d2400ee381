#include "session/collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <utility>

#include "session/control/session_filter.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr std::uint64_t dead_writer_period_ns = 100'000'000;
constexpr std::uint64_t exit_mark_delay_ns = 250'000'000;

checkpoint starting_point(const pool& shared, const sink& output) {
  const collector_area& area = shared.area();
  if (area.checkpoints_made != 0) return area.checkpoints[area.checkpoints_made % 2];
  return {.clock = tick_clock{system_clocks(shared.view().counts_own_cycles())}.latest(),
          .last_time = output.anchor().ticks};
}

}  // namespace

collector::collector(const pool& shared, sink& output, etl::buffer& open, detail::slot_view slot,
                     process_hints hints, collector_hooks hooks)
    : pool_{shared},
      sink_{output},
      open_{open},
      slot_{slot},
      recovering_{slot.slot == nullptr},
      hooks_{std::move(hooks)},
      progress_{starting_point(shared, output)},
      clock_{system_clocks(shared.view().counts_own_cycles()), progress_.clock},
      processes_{shared, std::move(hints), recovering_},
      events_in_file_{progress_.events} {
  // Only the buffers of a file are marked.
  if (recovering_ || shared.description().settings.target != destination::file)
    spans_.lose_track(0);
  commit(etl::commit_kind::data);
  sink_.wait();
  publish_status();
}

void collector::collect() {
  run_round(false);
  if (chunks_.should_free()) commit(etl::commit_kind::data);
  chunks_.revoke_idle();
  recycle_schemas();
  publish_status();
}

void collector::flush(bool wait) {
  const std::pair total{progress_.events + total_lost() + own_records_, progress_.clock_step};
  // Whoever asks also gets the file's end moved to now, which tells how old the open spans are.
  if (std::exchange(flushed_, total) != total || wait) commit(etl::commit_kind::flush);
  if (wait) sink_.wait();
  publish_status();
}

void collector::leave_slot() {
  follow_filter();  // A short session may have had no round yet.
  count_unattached();
  slot_ = {};
}

bool collector::finish() {
  const std::uint64_t busy = chunks_.close();
  progress_.lost[index_of(loss_cause::unfinished)] += busy;
  run_round(true);
  if (recovering_)
    add_record(0, model::session_event::recovered, pool_.description().collector_process);
  commit(etl::commit_kind::close);
  sink_.wait();
  // The last write may have failed, and the header must count what it held.
  if (sink_failed_) commit(etl::commit_kind::close);
  sink_.wait();
  publish_status();
  return busy == 0;
}

// The clock is read before the chunks are scanned, and only events up to that reading are taken. An
// event that turns up later with an earlier time was still inside its write at that reading, so it
// can truthfully be given that time. One stream in strict time order is thus enough.
void collector::run_round(bool last) {
  search_for_dead(last);
  clock_.advance();
  progress_.clock = clock_.previous();
  if (!recovering_) progress_.clock_step = clock_step_since(sink_.anchor(), progress_.clock_step);
  follow_filter();
  const std::span<tracked_chunk* const> in_use = chunks_.scan();
  clock_.bound_writers();
  processes_.meet_newcomers();
  merger_.begin_round(in_use);

  const std::uint64_t horizon = last ? UINT64_MAX : clock_.horizon();
  mark_writers_losses(horizon);
  merge_until(horizon);
  progress_.clock = clock_.latest();
  progress_.last_time = std::max(progress_.last_time, clock_.latest().nanoseconds);
  count_unattached();
  for (std::size_t cause = index_of(loss_cause::not_attached); cause < detail::loss_causes;
       ++cause) {
    const auto own = static_cast<loss_cause>(cause);
    mark_loss(own, lost(own), progress_.last_time, progress_.last_time);
  }
  name_broken_writers(in_use);
  mark_unreached();
  mark_endings();
}

void collector::name_broken_writers(std::span<tracked_chunk* const> chunks) const {
  for (const tracked_chunk* const chunk : chunks) {
    const detail::thread_context& thread = chunk->reader.writer.thread;
    if (!chunk->reader.is_broken() || thread.process_id == 0) continue;
    pool_.note(
        fmt::format("{} (process {}) wrote events that cannot be read. Unless it has overwritten "
                    "its buffers, it "
                    "was built with another release of evtrace; rebuild it",
                    detail::padded_text(thread.process_name), thread.process_id));
  }
}

/// Once in each file, so that no reader takes the count of losses for the whole truth.
void collector::mark_unreached() {
  if (has_marked_unreached_) return;
  if (const std::optional<std::string> note = pool_.unreached_note())
    has_marked_unreached_ =
        add_record(0, model::session_event::unreached, bytes_of(note->substr(0, 2000)), '\0');
}

void collector::search_for_dead(bool last) {
  const std::uint64_t now = detail::boot_time();
  const std::uint32_t claimed = pool_.header().room_claimed;
  if (!last && now < next_search_for_dead_ && !chunks_.running_out() &&
      claimed - claimed_at_search_ < pool_.view().room() / 4)
    return;
  processes_.find_ended(last);
  chunks_.find_dead_writers();
  next_search_for_dead_ = now + dead_writer_period_ns;
  claimed_at_search_ = claimed;
}

void collector::follow_filter() {
  if (slot_.slot == nullptr) return;
  if (const std::uint32_t version = slot_.slot->filter_version;
      std::exchange(filter_version_, version) != version)
    screen_.choose(pool_.area().options.chosen_events = event_choice_of(load_filter(slot_)));
}

/// Into the pool, where a killed collector leaves the count.
void collector::count_unattached() {
  if (slot_.slot != nullptr)
    pool_.header().lost[index_of(loss_cause::not_attached)].count +=
        slot_.slot->not_attached.exchange(0);
}

template <class Write>
placement collector::place(Write write) {
  for (;;) {
    const placement result = write();
    if (result == placement::written) [[likely]]
      return result;
    if (result == placement::dropped || result == placement::too_large) return result;
    if (result == placement::segment_full) {
      next_segment();
    } else {
      sink_.add(open_, progress_.last_time);
      if (sink_.wants_commit()) commit(etl::commit_kind::data);
    }
  }
}

template <class... Pieces>
bool collector::add_record(std::uint32_t process_id, model::session_event id,
                           const Pieces&... pieces) {
  record_list own{{.process_id = process_id, .time = progress_.last_time}, open_.capacity()};
  own.add(id, pieces...);
  if (place([&] { return encoder_.write(own, progress_.last_time); }) != placement::written)
    return false;
  ++own_records_;
  return true;
}

/// Otherwise a span that `exit` left open would seem to hang for as long as the session runs. A
/// session that ends with its program needs no such record, so each waits a moment.
void collector::mark_exits(std::span<const std::uint32_t> processes) {
  for (const std::uint32_t process : processes)
    unmarked_exits_.emplace_back(process, progress_.last_time);
  for (; !unmarked_exits_.empty(); unmarked_exits_.pop_front()) {
    const auto [process, time] = unmarked_exits_.front();
    if (progress_.last_time < time + exit_mark_delay_ns) return;
    add_record(process, model::session_event::process_exited, sink_.anchor().filetime_of(time));
  }
}

void collector::mark_endings() {
  const auto [endings, exits, replaced] = processes_.endings();
  for (const auto& [token, process] : replaced) {
    spans_.for_each_of(process, [this, ended = token](open_span_list::entry& open) {
      if (open.token == ended) spans_.give_up(open);
    });
  }
  mark_exits(exits);
  for (const std::uint32_t process : exits) forget_spans_of(process);
  for (const process_ending& ending : endings) {
    add_record(ending.process_id, model::session_event::process_ended, bytes_of(ending.name), '\0',
               ending.process_id, ending.signal, ending.exit_status, bytes_of(ending.how()), '\0');
    if (is_crash(ending.signal)) ++crashes_;
    if (hooks_.after_ending) hooks_.after_ending(ending, progress_.last_time);
    forget_spans_of(ending.process_id);
  }
  // Until the records are safe, a recovery must find the processes' entries.
  if (!endings.empty()) {
    commit(etl::commit_kind::data);
    sink_.wait();
  }
  if (!recovering_) processes_.forget_ended();
}

void collector::forget_spans_of(std::uint32_t process) {
  spans_.for_each_of(process, [this](open_span_list::entry& open) { spans_.give_up(open); });
}

/// The round before has closed the page, so this one has taken the events that relied on it. Its
/// schemas stay known until the next is wiped, for a writer that stood still in between.
void collector::recycle_schemas() {
  if (recycler_.may_wipe()) {
    types_.republish_providers();
    flush(true);
    std::set<std::uint64_t> needed_keys;
    spans_.for_each([&](const open_span_list::entry& open) { needed_keys.insert(open.type->key); });
    if (hooks_.before_wipe)
      hooks_.before_wipe(types_.schemas(pool_.header().first_open_page), needed_keys);
    flush(true);
    encoder_.forget_types();
    screen_.forget_types();
    types_.forget_before(pool_.header().pages_wiped, needed_keys);
    recycler_.wipe();
  }
  recycler_.close_page_if_due();
}

inline bool collector::write_event(chunk_reader& next) {
  if (progress_.last_time >= period_end_) [[unlikely]]
    begin_period();
  const placement result =
      place([&] { return encoder_.write(next.writer, next.event, progress_.last_time); });
  const loss_cause cause =
      result == placement::too_large ? loss_cause::too_large : loss_cause::not_written;
  ++(result == placement::written ? progress_.events : progress_.lost[index_of(cause)]);
  return result == placement::written;
}

void collector::merge_until(std::uint64_t limit) {
  const bool is_watched = static_cast<bool>(hooks_.after_event);
  for (; chunk_reader* const next = merger_.earliest(limit); merger_.consume()) {
    const event_type& type = *next->event.type;
    if (!screen_.is_chosen(type)) [[unlikely]]
      continue;
    if (!next->writer.is_placed) [[unlikely]]
      processes_.place(next->writer);
    const std::uint64_t time = progress_.last_time =
        std::max(progress_.last_time, clock_.nanoseconds(merger_.ticks()));
    const bool is_left_out = !screen_.is_in_sample(next->writer.activity, next->event);
    if (is_left_out ? !is_watched : !write_event(*next)) [[unlikely]]
      continue;
    open_span_list::entry* span = nullptr;
    if (type.edge != model::scope_edge::none && (is_watched || !spans_.has_lost_track())) {
      span = type.edge == model::scope_edge::enter ? spans_.begin(next->writer, type, time)
                                                   : spans_.partner_of(next->writer, type);
    }
    if (is_watched) hooks_.after_event({next->writer, next->event, time, is_left_out, span});
    if (span != nullptr && type.edge == model::scope_edge::leave) spans_.remove(*span);
  }
}

/// Puts each mark where its loss began. Writers go on losing while the round runs, so a loss that
/// began after `limit` is left to the next, and one that goes beyond it is taken to last until now.
void collector::mark_writers_losses(std::uint64_t limit) {
  const auto ticks_of = [this](std::uint64_t written) {
    clock_.bound_writers();
    return clock_.ticks_of(written);
  };
  std::vector<std::pair<std::uint64_t, loss_cause>> beginnings;
  for (const loss_cause cause :
       {loss_cause::pool_full, loss_cause::too_large, loss_cause::nested_too_deep}) {
    if (lost(cause) == progress_.marked[index_of(cause)]) continue;
    std::atomic<std::uint64_t>& first = pool_.header().lost[index_of(cause)].first_ticks;
    const std::uint64_t began = ticks_of(first);
    if (began > limit) continue;
    first = 0;
    beginnings.emplace_back(began, cause);
  }
  std::ranges::sort(beginnings);
  for (const auto& [began, cause] : beginnings) {
    // A slow counter may give the Stop after a loss the same tick, and that must follow the mark.
    merge_until(std::max<std::uint64_t>(began, 1) - 1);
    const std::uint64_t count = lost(cause);
    const std::uint64_t ended = ticks_of(pool_.header().lost[index_of(cause)].last_ticks);
    mark_loss(cause, count, clock_.nanoseconds(began),
              ended > limit ? detail::boot_time() : clock_.nanoseconds(ended));
  }
}

void collector::mark_loss(loss_cause cause, std::uint64_t count, std::uint64_t from,
                          std::uint64_t until) {
  std::uint64_t& marked = progress_.marked[index_of(cause)];
  if (count <= marked) return;
  constexpr std::uint64_t round_up = 99;  // Or a FILETIME could lie before the loss began.
  const std::uint64_t time = progress_.last_time = std::max(progress_.last_time, from);
  progress_.last_loss_time = std::max({progress_.last_loss_time, time, until});
  if (add_record(0, model::session_event::events_lost, static_cast<std::uint32_t>(cause),
                 count - marked, sink_.anchor().filetime_of(std::max(time, until) + round_up)))
    marked = count;
}

std::uint64_t collector::unwritten() const {
  return sink_failed_ ? progress_.events - events_in_file_ : 0;
}

std::uint64_t collector::lost(loss_cause cause) const {
  return pool_.header().lost[index_of(cause)].count + progress_.lost[index_of(cause)] +
         (cause == loss_cause::not_written ? unwritten() : 0);
}

std::uint64_t collector::total_lost() const {
  std::uint64_t total = 0;
  for (std::size_t cause = 0; cause < detail::loss_causes; ++cause)
    total += lost(static_cast<loss_cause>(cause));
  return total;
}

void collector::commit(etl::commit_kind kind) {
  sink_.commit(
      open_,
      {kind, progress_.last_time, total_lost(), crashes_ != crashes_before_segment_,
       progress_.clock_step},
      [this, next = progress_, chunks = chunks_.progress(), retired = chunks_.take_retired()](
          bool written, const sink_position& position) mutable {
        // A recovery that cannot write leaves all in the pool, for another attempt.
        if (!written && recovering_) return;
        next.position = position;
        save_checkpoint(next, chunks, written);
        chunk_table::free_chunks(pool_.view(), retired);
      });
}

/// Only an event begins a period, so an idle session starts no file and deletes none.
void collector::begin_period() {
  if (period_end_ != 0 && sink_.on_overflow() == sink::overflow::next_segment) next_segment();
  set_period_end();
}

void collector::set_period_end() {
  const std::uint64_t period_ms = pool_.description().settings.rotate_period_ms;
  period_end_ = period_ms != 0 ? progress_.last_time + period_ms * 1'000'000 : UINT64_MAX;
}

void collector::next_segment() {
  set_period_end();
  const trace_totals so_far = totals();
  commit(etl::commit_kind::close);
  if (hooks_.between_segments) hooks_.between_segments();
  sink_.next_segment(so_far);
  crashes_before_segment_ = crashes_;
  has_marked_unreached_ = false;
  encoder_.begin_segment();
  if (hooks_.after_segment_began) hooks_.after_segment_began();
  commit(etl::commit_kind::data);
}

/// Written to the spare copy and switched to with one store, so a kill leaves one that is whole.
void collector::save_checkpoint(checkpoint next, std::span<const chunk_progress> chunks,
                                bool written) {
  if (written) events_in_file_ = next.events;
  sink_failed_ = !written;
  next.lost[index_of(loss_cause::not_written)] += next.events - events_in_file_;
  next.events = events_in_file_;
  next.chunks_noted = chunks.size();
  collector_area& area = pool_.area();
  const std::uint64_t number = area.checkpoints_made + 1;
  area.checkpoints[number % 2] = next;
  std::ranges::copy(chunks, pool_.progress_at(number).begin());
  area.checkpoints_made = number;
}

void collector::publish_status() {
  session_status& status = pool_.area().status;
  const sink::state output = sink_.current_state();
  const std::uint64_t missing = unwritten();
  status.events = progress_.events - missing;
  for (std::size_t cause = 0; cause < detail::loss_causes; ++cause) {
    status.lost[cause] =
        progress_.lost[cause] + (cause == index_of(loss_cause::not_written) ? missing : 0);
  }
  status.bytes = output.bytes;
  status.file_number = output.file_number;
  status.direct_io = output.direct_io ? 1 : 0;
  status.size_limit_reached = reached_limit() ? 1 : 0;
  if (!output.failure.empty()) pool_.record_failure(output.failure);
}

}  // namespace evtrace::inline v1::collect
