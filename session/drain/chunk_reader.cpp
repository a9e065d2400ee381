#include "session/drain/chunk_reader.hpp"

namespace evtrace::inline v1::collect {

void chunk_reader::extend(detail::chunk_position published) {
  const auto [bytes, events, sealed] = published;
  // An impossible position is ignored; the writer's next store puts it right.
  if (bytes > chunk_.size() || bytes < bytes_published_ || events < events_published_ ||
      events > bytes / sizeof(detail::record_header)) {
    return;
  }
  bytes_published_ = bytes;
  events_published_ = events;
}

bool chunk_reader::peek(catalog& types, std::uint64_t& damaged) {
  while (!broken_ && events_read_ < events_published_) {
    byte_reader reader{chunk_.subspan(offset_, bytes_published_ - offset_)};
    const auto header = reader.read<detail::record_header>();
    const std::uint64_t key = header.key_and_size & ~std::uint64_t{UINT16_MAX};
    const byte_view content = reader.bytes(header.key_and_size & UINT16_MAX);
    if (!detail::is_event_key(key)) {
      broken_ = reader.failed() || !read_context(key, content, types);
      offset_ += static_cast<std::uint32_t>(sizeof header + content.size());
      continue;
    }
    broken_ = reader.failed() || content.size() >= payload_limit_;
    if (broken_) break;
    event.type = types.find(key);
    event.ticks = header.ticks;
    event.untrusted_payload = content;
    event.relate_to(related_);
    if (events_read_ >= skip_) {
      if (event.type != nullptr) return true;
      ++damaged;
    }
    consume();
  }
  damaged += events_published_ - std::min(events_published_, events_done());
  events_read_ = events_published_;
  return false;
}

void chunk_reader::forget_extras() {
  has_extras_ = false;
  event.continued_trace.reset();
  event.untrusted_stack = {};
  event.modules.clear();
}

bool chunk_reader::read_context(std::uint64_t key, byte_view content, catalog& types) {
  byte_reader reader{content};
  if (key == detail::thread_key) {
    writer = {reader.read<detail::thread_context>(), reader.read<detail::process_origin>()};
    payload_limit_ = chunk_.size() - detail::record_overhead + 1;
  } else if (key == detail::activity_key) {
    writer.activity = reader.read<guid>();
  } else if (key == detail::related_activity_key) {
    related_ = reader.bytes(sizeof(guid)).data();
  } else if (key == detail::trace_key) {
    has_extras_ = true;
    event.continued_trace = reader.read<detail::continued_trace>();
  } else if (key == detail::code_key) {
    has_extras_ = true;
    const auto counts = reader.read<detail::code_counts>();
    event.modules.clear();
    for (std::size_t i = 0; i < counts.modules; ++i) {
      const auto place = reader.read<detail::module_place>();
      if (auto module = types.find_module(place.schema_hash))
        event.modules.emplace_back(place, std::move(module));
    }
    event.untrusted_stack = reader.bytes(counts.frames * sizeof(std::uint64_t));
    if (counts.frames > detail::most_frames) return false;
  } else {
    return false;
  }
  return !reader.failed() && reader.at_end();
}

}  // namespace evtrace::inline v1::collect
