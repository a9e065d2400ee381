#include "analysis/spans/span_tracker.hpp"

#include <utility>

#include "analysis/event_sorts.hpp"
#include "decoder/events/span_edges.hpp"

namespace evtrace::inline v1::analysis {
namespace {

/// A scope stays on its thread, but may end in another activity than it began in.
span_home home_of(const decoded_event& edge, const thread_id& thread) {
  return {edge.schema->statement != nullptr ? guid{} : edge.header().activity, thread};
}

template <class Wanted>
const open_spans::handle* latest(std::span<const open_spans::handle> open, Wanted is_wanted) {
  for (std::size_t i = open.size(); i-- > 0;) {
    if (is_wanted(*open[i])) return &open[i];
  }
  return nullptr;
}

/// The latest of the same thread, else of the same process, else of any.
const open_spans::handle* partner_among(std::span<const open_spans::handle> open,
                                        std::size_t pairing, const thread_id& thread) {
  const open_spans::handle* best = nullptr;
  for (std::size_t i = open.size(); i-- > 0;) {
    if (open[i]->pairing != pairing) continue;
    if (open[i]->thread == thread) return &open[i];
    if (best == nullptr ||
        (open[i]->thread.shares_process(thread) && !(*best)->thread.shares_process(thread)))
      best = &open[i];
  }
  return best;
}

}  // namespace

span_tracker::span_tracker(std::span<const etl::trace_file> files, starts events,
                           end_handler on_end)
    : recordings_{files}, starts_{events}, on_end_{std::move(on_end)}, latest_(files.size() + 1) {}

void span_tracker::number_kinds_as(const span_tracker& earlier) {
  kinds_ = earlier.kinds_;
  for (const span_kind& kind : kinds_) kinds_by_name_[{kind.provider, kind.name}] = &kind;
}

void span_tracker::pass_by(const decoded_event& event, selection::time when) {
  if (events_seen_++ == 0) clock_ = {event.record->time};
  now_ = clock_.of(event.record->time);
  latest_[thread_of(event).recording] = {now_, when};
  if (event.record->follows_damage || is_sessions_own(event)) [[unlikely]]
    note_losses(event);
}

const span* span_tracker::add(const decoded_event& event, selection selected) {
  pass_by(event, selected.when);
  const model::scope_edge edge = decode::edge_of(event);
  if (edge == model::scope_edge::enter) return start(event, selected);
  if (edge == model::scope_edge::leave) stop(event, selected);
  return nullptr;
}

void span_tracker::note_losses(const decoded_event& event) {
  if (event.record->follows_damage) lost_until_ = std::max(lost_until_, now_ - 1);
  if (is_record(event, model::session_event::events_lost))
    lost_until_ = std::max(lost_until_, clock_.of(end_of_loss(event)));
  if (is_record(event, model::session_event::process_name)) recordings_.note_process(*event.record);
  if (!is_record(event, model::session_event::process_ended)) return;
  const std::uint32_t recording = thread_of(event).recording;
  if (const decode::field_value* const id = event.find("ProcessId"))
    deaths_[{recording, static_cast<std::uint32_t>(id->bits())}] = latest_[recording];
}

const span_tracker::edge_type& span_tracker::type_of(const decoded_event& edge) {
  return types_.get(edge, [&] {
    const std::string name = decode::span_name_of(edge);
    const span_kind*& kind = kinds_by_name_[{edge.provider_label(), name}];
    if (kind == nullptr)
      kind = &kinds_.emplace_back(span_kind{kinds_.size(), edge.provider_label(), name});
    const std::uint16_t task = edge.header().descriptor.task;
    const auto pairing =
        pairings_.try_emplace({edge.provider(), task, task != 0 ? "" : name}, pairings_.size());
    return edge_type{kind, pairing.first->second};
  });
}

span span_tracker::span_at(const decoded_event& edge, const span_kind* kind) const {
  span found{.kind = kind,
             .serial = events_seen_,
             .time = {now_, now_},
             .thread = thread_of(edge),
             .file = static_cast<std::uint32_t>(edge.record->file),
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
  const auto on_thread = open_.at({{}, thread});
  const span* const innermost = on_thread.empty() ? nullptr : &*on_thread.back();
  const auto in_activity = activity != guid{} ? open_.at({activity, thread}) : on_thread.first(0);
  if (in_activity.empty()) return innermost;
  const auto* const own = latest(in_activity, [&](const span& s) { return s.thread == thread; });
  const span* const found = &*(own != nullptr ? *own : in_activity.front());
  if (innermost != nullptr && innermost->activity == activity && innermost->serial > found->serial)
    return innermost;
  // Two threads that do the same in one activity work side by side.
  return own == nullptr && found->kind == beginning ? innermost : found;
}

const span* span_tracker::start(const decoded_event& event, selection selected) {
  const edge_type type = type_of(event);
  const span_home home = home_of(event, thread_of(event));
  const model::event_descriptor& descriptor = event.header().descriptor;
  const auto there = open_.at(home);
  // .NET writes one Start in each version that it has.
  if (!there.empty() && there.back()->pairing == type.pairing &&
      there.back()->descriptor.id == descriptor.id &&
      there.back()->descriptor.version != descriptor.version &&
      there.back()->thread == thread_of(event))
    return nullptr;
  if (there.size() >= most_open_at_one_home || open_bytes_ > most_open_bytes) [[unlikely]]
    make_room(home, type.pairing);

  span begun = span_at(event, type.kind);
  begun.selected = selected.matches;
  const span* const owner = begun.parent != guid{}
                                ? owner_of(begun.thread, begun.parent, nullptr)
                                : owner_of(begun.thread, begun.activity, begun.kind);
  begun.owner = owner != nullptr ? owner->serial : 0;
  last_owner_ = owner;

  open_span& open = *open_.add(home);
  static_cast<span&>(open) = begun;
  open.pairing = type.pairing;
  open.descriptor = descriptor;
  open.began = selected.when;
  if (starts_ == starts::kept) open.start.assign(event);
  // The same whether or not the Start is kept, so that every reading gives up the same spans.
  open.weight = sizeof open + 128 + decode::kept_event::weight_beyond_itself(event);
  open_bytes_ += open.weight;
  return &open;
}

void span_tracker::stop(const decoded_event& event, selection selected) {
  const edge_type type = type_of(event);
  const thread_id thread = thread_of(event);
  if (event.schema->ends_disk_request()) [[unlikely]] {
    span whole = span_at(event, type.kind);
    whole.time.start -= event.record->duration;
    whole.is_one_event = true;
    whole.selected = selected.passes();
    return on_end_(whole, {nullptr, &event});
  }
  const auto* const partner = partner_among(open_.at(home_of(event, thread)), type.pairing, thread);
  if (partner == nullptr) {
    span lone = span_at(event, type.kind);
    lone.state = span_state::start_missing;
    lone.selected = selected.passes();
    on_end_(lone, {nullptr, &event});
    return;
  }
  open_span& open = **partner;
  open.time.end = std::max(open.time.start, now_);
  if (!open.has_own_activity &&
      (lost_until_ >= open.time.start ||
       (thread.recording != open.thread.recording && recordings_.goes_on_after_gap(open.thread))))
    open.state = span_state::uncertain;
  open.selected = (open.selected || selected.matches) && open.began != selection::time::after &&
                  selected.when != selection::time::before;
  hand_over(*partner, &event);
}

/// Starts that never stop must not use up memory or time, nor push out those of other kinds.
void span_tracker::make_room(const span_home& home, std::size_t pairing) {
  if (const auto there = open_.at(home); there.size() >= most_open_at_one_home) {
    std::vector<open_spans::handle> oldest{there.begin(), there.end()};
    std::ranges::stable_partition(oldest, [&](auto open) { return open->pairing == pairing; });
    oldest.resize(there.size() / 8);
    for (const auto open : oldest)
      end_without_stop(open, span_state::given_up, latest_[open->thread.recording]);
  }
  while (open_bytes_ > most_open_bytes) {
    const auto open = open_.oldest();
    end_without_stop(open, span_state::given_up, latest_[open->thread.recording]);
  }
}

void span_tracker::finish() {
  while (!open_.by_age().empty()) {
    const auto open = open_.oldest();
    const auto death = deaths_.find({open->thread.recording, open->thread.process});
    const bool died = death != deaths_.end() && death->second.time >= open->time.start;
    const bool may_be_lost =
        lost_until_ >= open->time.start || recordings_.goes_on_after_gap(open->thread);
    end_without_stop(open,
                     may_be_lost ? span_state::stop_missing
                     : died      ? span_state::process_ended
                                 : span_state::unfinished,
                     died ? death->second : latest_[open->thread.recording]);
  }
}

void span_tracker::end_without_stop(open_spans::handle open, span_state state, placed_time end) {
  open->state = state;
  open->time.end = std::max(open->time.start, end.time);
  open->selected = open->selected && open->began != selection::time::after &&
                   end.when != selection::time::before;
  hand_over(open, nullptr);
}

void span_tracker::hand_over(open_spans::handle open, const decoded_event* stop) {
  on_end_(*open, {starts_ == starts::kept ? &open->start : nullptr, stop});
  open_bytes_ -= open->weight;
  open_.remove(open);
}

std::vector<const span*> span_tracker::around(const span& inner, std::size_t most) const {
  std::vector<const span*> found;
  std::uint64_t wanted = inner.owner;
  const std::list<open_span>& open = open_.by_age();
  for (auto next = open.rbegin(); next != open.rend() && found.size() < most; ++next) {
    if (next->serial != wanted) continue;
    found.push_back(&*next);
    wanted = next->owner;
  }
  return found;
}

}  // namespace evtrace::inline v1::analysis
