#include "session/drain/chunk_reader.hpp"

namespace evtrace::inline v1::collect {

void chunk_reader::extend(std::uint64_t published) {
  const auto bytes = static_cast<std::uint32_t>(published);
  const auto events = static_cast<std::uint32_t>((published & ~detail::chunk_sealed) >> 32);
  // An impossible position is ignored; the writer's next store puts it right.
  if (bytes > chunk_.size() || bytes < bytes_published_ || events < events_published_ ||
      events > bytes / sizeof(detail::record_header)) {
    return;
  }
  bytes_published_ = bytes;
  events_published_ = events;
}

bool chunk_reader::peek(catalog& types) {
  while (!broken_ && events_read_ < events_published_) {
    // The records lie in another core's cache, or in none.
    __builtin_prefetch(chunk_.data() + offset_ + 1024);
    byte_reader reader{chunk_.subspan(offset_, bytes_published_ - offset_)};
    const auto header = reader.read<detail::record_header>();
    const std::uint64_t key = header.key_and_size & ~std::uint64_t{UINT16_MAX};
    const byte_view content = reader.bytes(header.key_and_size & UINT16_MAX);
    if (key >> 63 == 0) [[unlikely]] {
      broken_ = reader.failed() || !read_context(key, content, types);
      offset_ += static_cast<std::uint32_t>(sizeof header + content.size());
      continue;
    }
    event.type = types.find(key);
    broken_ = reader.failed() || event.type == nullptr || offset_ == 0 ||
              content.size() > chunk_.size() - detail::record_overhead;
    if (broken_) break;
    event.ticks = header.ticks;
    event.untrusted_payload = content;
    if (events_read_ >= skip_) return true;
    consume();
  }
  return false;
}

bool chunk_reader::read_context(std::uint64_t key, byte_view content, catalog& types) {
  byte_reader reader{content};
  if (key == detail::thread_key) {
    writer = {.thread = reader.read<detail::thread_context>()};
  } else if (key == detail::activity_key) {
    writer.activity = reader.read<guid>();
  } else if (key == detail::related_activity_key) {
    event.related_activity = reader.read<guid>();
  } else if (key == detail::code_key) {
    const auto counts = reader.read<detail::code_counts>();
    event.modules.clear();
    for (std::size_t i = 0; i < counts.modules; ++i) {
      const auto place = reader.read<detail::module_place>();
      if (const known_module* module = types.find_module(place.schema_hash))
        event.modules.emplace_back(place, module);
    }
    event.untrusted_stack = reader.bytes(counts.frames * sizeof(std::uint64_t));
    if (counts.frames > detail::most_frames) return false;
  } else {
    return false;
  }
  return !reader.failed() && reader.at_end();
}

std::uint32_t chunk_reader::write_off_damage() {
  const std::uint32_t lost = events_published_ - std::min(events_published_, events_done());
  events_read_ = events_published_;
  return lost;
}

}  // namespace evtrace::inline v1::collect
