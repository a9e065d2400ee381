#include "decoder/windows/stack_joiner.hpp"

#include <algorithm>

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t max_recent_events = 1 << 18;
constexpr std::size_t max_at_one_time = 256;
constexpr std::uint8_t max_parts = 4;

}  // namespace

void stack_joiner::add(std::uint64_t number, const etl::located_record& record, const fact& found) {
  switch (found.about) {
    case subject::stack: return add_inline(record, found);
    case subject::kernel_stack_key:
      return add_part(record, found, extent::kernel_part, frames_for(found.key));
    case subject::user_stack_key:
      return add_part(record, found, extent::user_part, frames_for(found.key));
    case subject::stack_definition: return define_key(record, found);
    case subject::runtime_stack: return add_runtime_stack(record, found);
    default: break;
  }
  if (found.about == subject::thread && found.stage == life_stage::begins)
    awaited_user_parts_.erase(found.thread);
  if (is_of_runtime(record)) last_of_runtime_.set(record.header.thread_id, number);
  // What a merge has put in has the time and thread of the event that it describes.
  if (record.kind == etl::record_kind::classic) return;
  if (recent_.size() == max_recent_events) recent_.pop_front();
  const std::uint32_t writer = record.header.thread_id;
  recent_.push_back(
      {record.time, number, writer != no_id ? writer : found.thread, record.processor});
}

late_notes::place stack_joiner::keep_frames(const etl::record& record, const fact& found) {
  return notes_.keep(found.frames.first(
      std::min(found.frames.size(), max_frames_in_a_part * record.pointer_size)));
}

late_notes::place stack_joiner::frames_for(std::uint64_t key) {
  keyed_frames& known = keys_[key];
  if (known.uses++ == 0 && !known.is_defined) known.frames = notes_.promise();
  return known.frames;
}

void stack_joiner::define_key(const etl::record& record, const fact& found) {
  const auto used = keys_.extract(found.key);
  if (found.stage == life_stage::begins) {
    keys_[found.key] = {keep_frames(record, found), true};
  } else if (used && !used.mapped().is_defined) {
    notes_.fulfil(used.mapped().frames, keep_frames(record, found));
  }
}

void stack_joiner::add_inline(const etl::located_record& record, const fact& found) {
  if (found.frames.empty()) return;
  const auto begins_in_kernel = [&](byte_view frames) {
    byte_reader reader{frames};
    return is_in_kernel(take_pointer(reader, record.pointer_size), record.pointer_size);
  };
  const extent part = begins_in_kernel(found.frames.last(record.pointer_size)) ? extent::kernel_part
                      : begins_in_kernel(found.frames)                         ? extent::whole
                                                                               : extent::user_part;
  add_part(record, found, part, keep_frames(record, found));
}

void stack_joiner::add_part(const etl::located_record& record, const fact& found, extent part,
                            late_notes::place frames) {
  using enum late_notes::note_kind;
  candidate* const event = event_for(record, found, part);
  const auto attach = [&](late_notes::note_kind kind, late_notes::place content) {
    if (event != nullptr && event->parts < max_parts) {
      ++event->parts;
      notes_.attach(event->number, {kind, record.pointer_size, found.process, content});
    }
  };
  if (part == extent::kernel_part) {
    attach(kernel_frames, frames);
    if (event == nullptr || std::exchange(event->awaits_user_part, true)) return;
    // All that a thread does in one stay in the kernel shares one user part.
    late_notes::place& awaited = awaited_user_parts_[found.thread];
    if (awaited == 0) awaited = notes_.promise();
    return attach(user_frames, awaited);
  }
  // The user part that was awaited is lost, and a later one is of another stay.
  if (part == extent::whole) awaited_user_parts_.erase(found.thread);
  if (part == extent::user_part) {
    if (const auto awaited = awaited_user_parts_.extract(found.thread))
      notes_.fulfil(awaited.mapped(), frames);
    if (event != nullptr && std::exchange(event->awaits_user_part, false)) return;
  }
  attach(user_frames, frames);
}

/// Among those of its time: one of its thread, or else of its processor, that lacks such a part.
stack_joiner::candidate* stack_joiner::event_for(const etl::located_record& record,
                                                 const fact& found, extent part) {
  const moment time = record.source->header().time_of(found.began);
  candidate* best = nullptr;
  int best_fit = 0;
  auto next = std::ranges::lower_bound(recent_, time, {}, &candidate::time);
  for (std::size_t i = 0; i < max_at_one_time && next != recent_.end() && next->time == time;
       ++i, ++next) {
    const int by_place =
        (next->thread == found.thread ? 8 : 0) + (next->processor == record.processor ? 4 : 0);
    const int fit = by_place + (part == extent::user_part && next->awaits_user_part ? 2
                                : next->parts == 0                                  ? 1
                                                                                    : 0);
    if (by_place == 0 || fit <= best_fit) continue;
    best = &*next;
    best_fit = fit;
  }
  return best;
}

void stack_joiner::add_runtime_stack(const etl::record& record, const fact& found) {
  const std::uint64_t* const event = last_of_runtime_.find(record.header.thread_id);
  if (event == nullptr) return;
  notes_.attach(*event, {late_notes::note_kind::runtime_frames, record.pointer_size,
                         record.header.process_id, keep_frames(record, found)});
  last_of_runtime_.erase(record.header.thread_id);
}

std::uint64_t stack_joiner::undefined_parts() const {
  std::uint64_t count = 0;
  for (const auto& [key, known] : keys_) count += known.is_defined ? 0 : known.uses;
  return count;
}

}  // namespace evtrace::inline v1::decode
