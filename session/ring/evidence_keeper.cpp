#include "session/ring/evidence_keeper.hpp"

#include <algorithm>

namespace evtrace::inline v1::collect {

evidence_keeper::evidence_keeper(collector& work, ring_sink& ring, bool holds_left_out)
    : collector_{work}, ring_{ring}, max_held_bytes_{holds_left_out ? std::size_t{16} << 20 : 0} {}

void evidence_keeper::see(const seen_event& seen) {
  const std::uint64_t number = seen.is_left_out ? ++left_out_ : collector_.events();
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
    room = std::move(held_.front());
    held_bytes_ -= sizeof *room + room->size();
  }
  if (!room) room = std::make_unique<held_event>();
  room->assign(seen.writer, seen.event, seen.time);
  room->number = number;
  held_bytes_ += sizeof *room + room->size();
  held_.push_back(std::move(room));
}

kept_event evidence_keeper::keep(const saved_event& saved, std::uint64_t number) {
  saved.event.type->schema->used_in = collector_.encoding().segment();
  return {{number, saved.time}, collector_.encoding().standing_alone(saved)};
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
  if (ring_.keep({}, records.joined())) schema.kept_in = collector_.encoding().segment();
}

/// A definition is newer than its events, and so outlasts them. Each pushes old events out, so the
/// oldest go first, and may then no longer be needed.
void evidence_keeper::store_definitions(schema_list leaving, std::set<std::uint64_t>& needed_keys) {
  held_.clear();
  held_bytes_ = 0;
  std::ranges::sort(leaving, {}, [](const auto& schema) { return schema->used_in; });
  for (const auto& schema : leaving) {
    schema->is_unpublished = true;
    if (!lacks_definition(*schema)) continue;
    store_definition(*schema);
    if (ring_.has_room(1)) continue;
    collector_.next_segment();
    collector_.flush(true);
  }
  for (const auto& [key, type] : collector_.types().types()) {
    if (lacks_definition(*type.schema)) needed_keys.insert(key);
  }
}

void evidence_keeper::add_open_starts(std::vector<kept_event>& into) {
  collector_.open_spans().for_each([&](const open_span_list::entry& open) {
    const bool is_in_ring =
        open.number > ring_.events_overwritten() && open.number < kept_head::only_copy;
    if (open.number != 0 && !open.is_left_out && !is_in_ring)
      into.push_back(keep(*open.start, open.number));
  });
}

void evidence_keeper::add_starts_of(std::uint32_t process, std::vector<kept_event>& into) {
  collector_.open_spans().for_each_of(process, [&](const open_span_list::entry& open) {
    if (open.number != 0 && !open.is_left_out) into.push_back(keep(*open.start, open.number));
  });
}

void evidence_keeper::add_request(const guid& activity, std::vector<kept_event>& into) {
  const auto is_of_it = [family = detail::family_of(activity)](const saved_event& next) {
    return detail::family_of(next.writer.activity) == family;
  };
  collector_.screen().admit(activity);
  for (const auto& next : held_) {
    if (is_of_it(*next)) into.push_back(keep(*next, next->number));
  }
  collector_.open_spans().for_each([&](open_span_list::entry& open) {
    if (open.number == 0 || !open.is_left_out || !is_of_it(*open.start)) return;
    open.is_left_out = false;
    into.push_back(keep(*open.start, open.number));
  });
}

}  // namespace evtrace::inline v1::collect
