#include "analysis/spans/span_tracker.hpp"

#include <utility>

#include "analysis/event_sorts.hpp"
#include "decoder/events/span_edges.hpp"

namespace evtrace::inline v1::analysis {
namespace {

/// A session notices the end of a process only so soon, which would make any span in it look slow.
constexpr nanoseconds time_to_notice_an_end = 1'200'000'000;

/// A scope stays on its thread, but may end in another activity than it began in.
span_home home_of(const decoded_event& edge, const thread_id& thread) {
  return {edge.schema->statement != nullptr ? guid{} : edge.header().activity, thread};
}

/// Many providers of Windows write Starts that never get a Stop, and Windows marks no losses.
bool is_sure_to_stop(const span& begun, const etl::located_record& start) {
  if (!start.is_from_windows()) return true;
  const etl::logfile_header& header = start.source->header();
  return begun.has_own_activity && header.front.events_lost == 0 && header.back.buffers_lost == 0;
}

}  // namespace

span_tracker::span_tracker(std::span<const etl::trace_file> files, starts events,
                           end_handler on_end)
    : recordings_{files}, is_live_{files.empty()}, starts_{events}, on_end_{std::move(on_end)} {}

void span_tracker::number_kinds_as(const span_tracker& earlier) {
  kinds_ = earlier.kinds_;
  for (const span_kind& kind : kinds_) kinds_by_name_[{kind.provider, kind.name}] = &kind;
}

void span_tracker::follow_time(const decoded_event& event, selection selected) {
  if (events_seen_++ == 0) clock_ = {event.record->time};
  now_ = clock_.of(event.record->time);
  recording_state& state = states_[thread_of(event).recording];
  state.time = {std::min(state.time.start, now_), now_};
  if (selected.when == selection::time::before)
    selected_from_ = now_ + std::min(selected.early_by, trace_clock::farthest);
  if (event.record->follows_damage) [[unlikely]]
    state.lost_until = std::max(state.lost_until, now_ - 1);
  if (is_sessions_own(event)) [[unlikely]]
    note_session_record(event);
}

void span_tracker::pass_by(const decoded_event& event, selection selected) {
  follow_time(event, selected);
  // What a Stop pairs with depends on the types that have been seen.
  if (decode::edge_of(event) != model::scope_edge::none) type_of(event);
}

const span* span_tracker::add(const decoded_event& event, selection selected) {
  follow_time(event, selected);
  const model::scope_edge edge = decode::edge_of(event);
  if (edge == model::scope_edge::enter) return start(event, selected);
  if (edge == model::scope_edge::leave) stop(event, selected);
  return nullptr;
}

void span_tracker::note_session_record(const decoded_event& event) {
  const std::uint32_t recording = thread_of(event).recording;
  const auto number = [&](std::string_view field) {
    const decode::field_value* const value = event.find(field);
    return value != nullptr ? value->bits() : 0;
  };
  if (is_record(event, model::session_event::events_lost)) {
    nanoseconds& until = states_[recording].lost_until;
    until = std::max(until, clock_.of(end_of_loss(event)));
    recordings_.note_loss(event);
  } else if (is_record(event, model::session_event::process_name)) {
    recordings_.note_process(*event.record);
  } else if (is_record(event, model::session_event::process_ended)) {
    endings_.insert({{recording, static_cast<std::uint32_t>(number("ProcessId"))}, now_, false});
  } else if (is_record(event, model::session_event::process_exited) && !is_live_) {
    const decode::moment when{static_cast<std::int64_t>(number("When") & INT64_MAX), 99};
    endings_.insert({{recording, event.header().process_id}, clock_.of(when), true});
  }
}

const span_tracker::edge_type& span_tracker::type_of(const decoded_event& edge) {
  return types_.get(edge, [&] {
    const std::string name = decode::span_name_of(edge);
    const span_kind*& kind = kinds_by_name_[{edge.provider_label(), name}];
    if (kind == nullptr)
      kind = &kinds_.emplace_back(span_kind{kinds_.size(), edge.provider_label(), name});
    const std::uint16_t task = edge.header().descriptor.task;
    const auto [entry, is_new] =
        pairing_numbers_.try_emplace({edge.provider(), task, task != 0 ? "" : name},
                                     static_cast<std::uint32_t>(pairings_.size()));
    if (is_new) pairings_.emplace_back();
    pairing_facts& facts = pairings_[entry->second];
    if (task == 0 && edge.schema->origin == decode::schema_origin::tracelogging &&
        edge.record->is_from_windows())
      facts.taskless_provider = edge.provider();
    (decode::edge_of(edge) == model::scope_edge::enter ? facts.has_starts : facts.has_stops) = true;
    return edge_type{kind, entry->second};
  });
}

span span_tracker::span_at(const decoded_event& edge, const span_kind* kind) const {
  const thread_id thread = thread_of(edge);
  span found{.kind = kind,
             .serial = events_seen_,
             .time = {now_, now_},
             .thread = thread,
             .file = static_cast<std::uint32_t>(edge.record->file),
             .clock = recordings_.clock_of(thread.recording),
             .activity = edge.header().activity,
             .parent = edge.related_activity().value_or(guid{}),
             .is_scope = edge.schema->statement != nullptr};
  if (found.parent == found.activity) found.parent = {};
  found.has_own_activity = found.activity != guid{} &&
                           (found.parent != guid{} || edge.schema->role == model::event_role::span);
  return found;
}

const span* span_tracker::owner_of(const thread_id& thread, const guid& activity,
                                   const span_kind* beginning) const {
  if (const open_span* const top = open_.top_of(thread);
      top != nullptr && top->home == span_home{activity, thread})
    return top;
  const span_chain* const on_thread = open_.at({{}, thread});
  const span* const innermost = on_thread != nullptr ? on_thread->newest : nullptr;
  const span_chain* const in_activity = activity != guid{} ? open_.at({activity, thread}) : nullptr;
  if (in_activity == nullptr) return innermost;
  const span* const own = open_.latest(*in_activity, likeness::thread, 0, thread);
  const span* const found = own != nullptr ? own : in_activity->oldest;
  if (innermost != nullptr && innermost->activity == activity && innermost->serial > found->serial)
    return innermost;
  // Two threads that do the same in one activity work side by side.
  return own == nullptr && found->kind == beginning ? innermost : found;
}

const span* span_tracker::start(const decoded_event& event, selection selected) {
  const edge_type type = type_of(event);
  const span_home home = home_of(event, thread_of(event));
  const model::event_descriptor& descriptor = event.header().descriptor;
  // .NET writes one Start in each version that it has.
  if (const span_chain* const there = event.record->is_from_windows() ? open_.at(home) : nullptr;
      there != nullptr && there->newest->pairing == type.pairing &&
      there->newest->descriptor.id == descriptor.id &&
      there->newest->descriptor.version != descriptor.version &&
      there->newest->thread == thread_of(event))
    return nullptr;
  while (is_live_ && open_bytes_ > max_live_bytes)
    end_without_stop(*open_.all().oldest, span_state::given_up, now_);

  span begun = span_at(event, type.kind);
  begun.selected = selected.matches;
  begun.has_true_age = is_sure_to_stop(begun, *event.record);
  // Nothing can be open yet in an activity that a span has just made for itself.
  last_owner_ = begun.parent != guid{} || begun.has_own_activity
                    ? owner_of(begun.thread, begun.parent, nullptr)
                    : owner_of(begun.thread, begun.activity, begun.kind);
  begun.owner = last_owner_ != nullptr ? last_owner_->serial : 0;

  open_span& open = open_.add(begun, home, type.pairing);
  open.descriptor = descriptor;
  open.began = selected.when;
  open.weight = sizeof open;
  if (starts_ == starts::kept) {
    open_.keep_start(open, event);
    open.weight += open.start->weight();
  }
  open_bytes_ += open.weight;
  return &open;
}

open_span* span_tracker::partner_of(const decoded_event& stop, std::uint32_t pairing) const {
  const thread_id thread = thread_of(stop);
  const span_home home = home_of(stop, thread);
  if (open_span* const top = open_.top_of(thread);
      top != nullptr && top->pairing == pairing && top->home == home) [[likely]]
    return top;
  const span_chain* const there = open_.at(home);
  if (there == nullptr) return nullptr;
  for (const likeness how :
       {likeness::pairing_and_thread, likeness::pairing_and_process, likeness::pairing}) {
    if (open_span* const found = open_.latest(*there, how, pairing, thread)) return found;
  }
  // TraceLogging lets the two ends of an activity have different names. A name that has both Starts
  // and Stops is not used in that way.
  const pairing_facts& of_stop = pairings_[pairing];
  const pairing_facts& of_start = pairings_[there->newest->pairing];
  const bool is_renamed = home.activity != guid{} && of_stop.taskless_provider &&
                          of_stop.taskless_provider == of_start.taskless_provider &&
                          !of_stop.has_starts && !of_start.has_stops;
  return is_renamed ? there->newest : nullptr;
}

void span_tracker::stop(const decoded_event& event, selection selected) {
  const edge_type type = type_of(event);
  const bool is_one_event = event.schema->ends_disk_request();
  open_span* const open = is_one_event ? nullptr : partner_of(event, type.pairing);
  if (open == nullptr) [[unlikely]] {
    span lone = span_at(event, type.kind);
    lone.is_one_event = is_one_event;
    if (is_one_event) lone.time.start -= event.record->duration;
    lone.state = is_one_event ? span_state::whole : span_state::start_missing;
    lone.selected = selected.passes();
    return on_end_(lone, {nullptr, &event});
  }
  open->time.end = std::max(open->time.start, now_);
  if (!open->has_own_activity) {
    const std::uint32_t here = thread_of(event).recording;
    const std::uint32_t there = open->thread.recording;
    if (std::max(states_[here].lost_until, states_[there].lost_until) >= open->time.start ||
        (here != there && recordings_.goes_on_after_gap(open->thread)))
      open->state = span_state::uncertain;
  }
  open->selected = (open->selected || selected.matches) && open->began != selection::time::after &&
                   selected.when != selection::time::before;
  hand_over(*open, &event);
}

void span_tracker::finish() {
  for (std::uint32_t recording = 0; recording < states_.size(); ++recording) {
    recording_state& state = states_[recording];
    if (const auto end = recordings_.end_of(recording))
      state.time.end = std::max(state.time.end, clock_.of(*end));
    if (recordings_.lacks_its_end(recording)) state.lost_until = INT64_MAX;
  }
  while (open_span* const open = open_.all().oldest) {
    const recording_state& state = states_[open->thread.recording];
    const thread_id process{open->thread.recording, open->thread.process};
    const auto end = endings_.lower_bound({process, open->time.start, false});
    const bool has_ended = end != endings_.end() && end->process == process;
    open->has_process_exited = has_ended && end->is_normal;
    if (has_ended && end->time - open->time.start < time_to_notice_an_end)
      open->has_true_age = false;
    const bool may_be_lost =
        state.lost_until >= open->time.start || recordings_.goes_on_after_gap(open->thread);
    end_without_stop(*open,
                     may_be_lost                    ? span_state::stop_missing
                     : has_ended && !end->is_normal ? span_state::process_ended
                                                    : span_state::unfinished,
                     has_ended ? end->time : state.time.end);
  }
}

void span_tracker::end_without_stop(open_span& open, span_state state, nanoseconds end) {
  open.state = state;
  open.time.end = std::max(open.time.start, end);
  open.selected =
      open.selected && open.began != selection::time::after && open.time.end >= selected_from_;
  hand_over(open, nullptr);
}

void span_tracker::hand_over(open_span& open, const decoded_event* stop) {
  on_end_(open, {open.start, stop});
  open_bytes_ -= open.weight;
  open_.remove(open);
}

nanoseconds span_tracker::recorded_time() const {
  std::vector<interval> times;
  for (const recording_state& state : states_) {
    if (state.time.start <= state.time.end) times.push_back(state.time);
  }
  std::ranges::sort(times, {}, &interval::start);
  nanoseconds total = 0;
  nanoseconds reached = -trace_clock::farthest;
  for (const interval& next : times) {
    total += next.overlap({reached, trace_clock::farthest});
    reached = std::max(reached, next.end);
  }
  return total;
}

std::vector<const span*> span_tracker::around(const span& inner, std::size_t most) const {
  std::vector<const span*> found;
  std::uint64_t wanted = inner.owner;
  for (const open_span* next = open_.all().newest; next != nullptr && found.size() < most;
       next = next->among_all.older) {
    if (next->serial != wanted) continue;
    found.push_back(next);
    wanted = next->owner;
  }
  return found;
}

}  // namespace evtrace::inline v1::analysis
