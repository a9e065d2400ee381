#include "index/event_loader.hpp"

#include "support/fail.hpp"

namespace evtrace::inline v1::indexing {

/// Files and processors take turns, so each keeps a buffer.
event_loader::event_loader(const trace_index& index) : index_{index} {
  constexpr std::size_t max_files_at_once = 256;
  std::size_t streams = 0;
  for (const etl::trace_file& file : index.tracker().files()) streams += file.streams().size() - 1;
  cache_.resize(3 + streams + std::min(index.tracker().files().size(), max_files_at_once));
}

event_loader::cached_buffer& event_loader::entry_for(const etl::buffer_entry* place) {
  if (cache_.front().place == place) return cache_.front();
  const auto found =
      std::ranges::find(cache_.begin(), cache_.end() - 1, place, &cached_buffer::place);
  std::rotate(cache_.begin(), found, found + 1);
  cached_buffer& entry = cache_.front();
  if (std::exchange(entry.place, place) != place) {
    entry.bytes = {};
    entry.reads = 0;
  }
  return entry;
}

bool event_loader::take_from(const cached_buffer& buffer) {
  const std::size_t offset = std::size_t{event_.position} - buffer.start;
  if (offset >= buffer.bytes.size()) return false;
  byte_view rest = buffer.bytes.subspan(offset);
  event_.bytes = rest.data();
  if (etl::take_record(rest, 8, record_) != nullptr) return false;
  // A file that was written over may have another record there.
  const decode::moment time = event_.writer->source->header().time_of(record_.header.ticks);
  const bool is_saturated = time.filetime == 0 || time.filetime == INT64_MAX;
  if (record_.has_ticks && !is_saturated && event_.writer->clock->of(time) != event_.time)
    return false;
  event_.size =
      static_cast<std::uint16_t>(record_.payload.data() + record_.payload.size() - event_.bytes);
  return true;
}

const decode::event& event_loader::load(std::uint64_t serial) {
  decoded_serial_ = 0;
  ::new (&event_) decode::event{index_.unloaded_event(serial)};
  cached_buffer& buffer = entry_for(event_.buffer);
  const etl::trace_file& file = *event_.writer->source;
  // A few scattered records do not repay reading their whole buffer.
  for (constexpr unsigned max_parts = 4; !take_from(buffer); ++buffer.reads) {
    if (buffer.reads > max_parts)
      fail("{}", file.describe(buffer.place->offset,
                               "the file has been changed or deleted since it was read"));
    const bool is_whole = buffer.place->compressed || buffer.reads == max_parts;
    if (is_whole) buffer.reads = max_parts;
    buffer.start = is_whole ? 0 : event_.position;
    buffer.bytes = file.load(is_whole ? *buffer.place : buffer.place->part(buffer.start, 1024),
                             buffer.storage, [](const std::string&) {});
  }
  return event_;
}

bool index_source::fill(decode::event_batch& batch) {
  batch.clear();
  while (given_ < count_ && batch.room() != 0) {
    decode::event& next = batch.extend(1).front() = loader_.load(++given_);
    next.bytes = batch.keep({next.bytes, next.size});
  }
  return given_ < count_;
}

}  // namespace evtrace::inline v1::indexing
