#include "session/ring/evidence_keeper.hpp"

#include <algorithm>
#include <ranges>

namespace evtrace::inline v1::collect {

evidence_keeper::evidence_keeper(collector& work, ring_sink& ring, bool holds_left_out)
    : collector_{work}, ring_{ring}, max_held_bytes_{holds_left_out ? std::size_t{16} << 20 : 0} {}

void evidence_keeper::see(const seen_event& seen) {
  const std::uint64_t number = seen.is_left_out ? ++left_out_ : seen.number;
  if (seen.is_left_out && max_held_bytes_ != 0) hold(seen, number);
  if (seen.span == nullptr || seen.event.type->edge != model::scope_edge::enter) return;
  seen.span->is_left_out = seen.is_left_out;
  seen.span->stored_at = ring_.written();
  if (collector_.open_spans().save_start(*seen.span, seen.writer, seen.event))
    seen.span->number = number;
}

void evidence_keeper::hold(const seen_event& seen, std::uint64_t number) {
  std::unique_ptr<held_event> room;
  for (; held_bytes_ > max_held_bytes_; held_.pop_front()) {
    room = std::move(held_.front().second);
    held_bytes_ -= sizeof *room + room->size();
  }
  if (!room) room = std::make_unique<held_event>();
  room->assign(seen.writer, seen.event, seen.time);
  room->number = number;
  held_bytes_ += sizeof *room + room->size();
  held_.emplace_back(detail::family_of(seen.writer.activity), std::move(room));
}

kept_event evidence_keeper::keep(const saved_event& saved, std::uint64_t number) {
  saved.event.type->schema->used_in = output_.encoding().segment();
  return {{number, saved.time}, output_.encoding().standing_alone(saved)};
}

/// No copy gets older than a quarter of the ring, and the copies take at most a quarter of it.
void evidence_keeper::renew_starts() {
  const std::uint64_t period = ring_.capacity() / 8;
  const std::uint64_t now = ring_.written();
  if (now < next_renewal_) return;
  next_renewal_ = now + period;
  collector_.open_spans().for_each([&](open_span_list::entry& open) {
    if (open.number == 0 || open.is_left_out || open.stored_at + period > now ||
        ring_.written() > now + period / 4)
      return;
    const kept_event start = keep(*open.start, open.number);
    ring_.keep(start, start.records);
    if (const known_schema& schema = *open.type->schema;
        schema.is_unpublished && lacks_definition(schema))
      store_definition(schema);
    open.stored_at = now;
  });
}

bool evidence_keeper::lacks_definition(const known_schema& schema) const {
  return schema.used_in >= ring_.oldest_segment() && schema.kept_in < schema.used_in;
}

void evidence_keeper::store_definition(const known_schema& schema) {
  record_list records{{}, ring_.buffer_capacity()};
  records.add_bound_definition(schema);
  if (ring_.keep({}, records.joined())) schema.kept_in = output_.encoding().segment();
}

void evidence_keeper::keep_segment_small() {
  if (ring_.has_room(1)) return;
  output_.next_segment();
  output_.flush(true);
}

/// A definition is newer than its events, and so outlasts them. But it pushes events out, so only
/// the newest go into the ring. The others stay in memory, and if they are too many, their events
/// go.
void evidence_keeper::store_definitions(schema_list leaving, std::set<std::uint64_t>& needed_keys) {
  constexpr std::size_t max_in_memory = 32 << 20;
  constexpr std::size_t cost_of_a_type = 1500;
  output_.next_segment();
  output_.flush(true);
  const std::uint64_t limit = ring_.written() + ring_.capacity() / 8;
  std::size_t in_memory = 0;
  std::ranges::sort(leaving, std::greater{}, [](const auto& schema) { return schema->used_in; });
  for (const auto& schema : leaving) {
    schema->is_unpublished = true;
    if (lacks_definition(*schema) && ring_.written() + schema->text.size() < limit) {
      store_definition(*schema);
      keep_segment_small();
    }
    if (lacks_definition(*schema)) in_memory += schema->text.size() + cost_of_a_type;
    if (lacks_definition(*schema) && in_memory > max_in_memory) ring_.drop_through(schema->used_in);
  }
  for (const auto& [key, type] : collector_.types().types()) {
    if (lacks_definition(*type.schema)) needed_keys.insert(key);
  }
  for (const auto& [family, next] : held_) needed_keys.insert(next->event.type->key);
}

void evidence_keeper::add_start(const open_span_list::entry& open, std::vector<kept_event>& into) {
  if (open.number != 0 && !open.is_left_out) into.push_back(keep(*open.start, open.number));
}

void evidence_keeper::add_open_starts(std::vector<kept_event>& into) {
  collector_.open_spans().for_each([&](const open_span_list::entry& open) {
    if (open.number <= ring_.events_overwritten() || open.number >= kept_head::only_copy)
      add_start(open, into);
  });
}

void evidence_keeper::add_starts_of(std::uint32_t process, std::vector<kept_event>& into) {
  collector_.open_spans().for_each_of(
      process, [&](const open_span_list::entry& open) { add_start(open, into); });
}

void evidence_keeper::add_request(const guid& activity, bool is_left_out,
                                  std::vector<kept_event>& into) {
  const std::uint64_t family = detail::family_of(activity);
  const auto before = std::ssize(into);
  collector_.open_spans().for_each([&](open_span_list::entry& open) {
    if (detail::family_of(open.activity) != family) return;
    open.is_left_out = open.is_left_out && !is_left_out;
    add_start(open, into);
  });
  if (!is_left_out) return;
  collector_.screen().admit(activity);
  // The newest comes first, as the ring may not take them all.
  for (const auto& [its_family, next] : held_ | std::views::reverse) {
    if (its_family == family) into.push_back(keep(*next, next->number));
  }
  to_store_.insert(to_store_.end(), into.begin() + before, into.end());
}

void evidence_keeper::store_requests() {
  if (to_store_.empty()) return;
  output_.flush(true);
  const std::uint64_t limit = ring_.written() + ring_.capacity() / 8;
  for (const kept_event& next : std::exchange(to_store_, {})) {
    if (ring_.written() + next.records.size() > limit) break;
    ring_.keep(next, next.records);
    keep_segment_small();
  }
  output_.flush(true);
}

}  // namespace evtrace::inline v1::collect
