#include "etl/read/record_merger.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace evtrace::inline v1::etl {
namespace {

/// Equal times keep the order of the cursors. That puts a file's header first, and the end of one
/// file before the beginning of the next.
constexpr auto comes_later = [](const auto* a, const auto* b) {
  return std::tie(a->current.time, a) > std::tie(b->current.time, b);
};

}  // namespace

record_merger::record_merger(std::span<const trace_file> files, damage_handler report)
    : report_{std::move(report)} {
  const std::vector<std::uint32_t> overlapped = overlapped_files(files);
  for (const std::uint32_t index : by_start(files)) {
    const trace_file& file = files[index];
    if (overlapped[index] != index) repeats_.emplace();
    for (const buffer_stream& stream : file.streams()) {
      cursor& added = cursors_.emplace_back(cursor{&file, stream.buffers});
      added.current.file = index;
      added.current.source = &file;
      added.current.milliseconds_per_cpu_tick = file.header().front.timer_resolution / 10'000;
      added.current.processor = stream.processor;
      added.current.time = {file.header().back.start_time};
      buffers_ += stream.buffers.size();
      added.memory = std::ranges::max(stream.buffers, {}, &buffer_place::used).used;
    }
  }
  for (cursor& stream : cursors_) {
    stream.is_waiting = stream.file->header().is_evtraces() && stream.file->streams().size() == 1;
    stream.is_waiting ? put_in_heap(stream) : begin(stream);
  }
}

void record_merger::begin(cursor& stream) {
  memory_ += stream.memory;
  if (memory_ > most_buffer_memory)
    fail("{}: one buffer for each processor would take more than the limit of 1 GiB",
         stream.file->path());
  if (advance(stream)) put_in_heap(stream);
}

void record_merger::put_in_heap(cursor& stream) {
  heap_.push_back(&stream);
  std::ranges::push_heap(heap_, comes_later);
}

/// A buffer's records lie between its own time and that of the one before.
void record_merger::skip_buffers(cursor& stream) {
  const logfile_header& header = stream.file->header();
  while (stream.place != nullptr && !stream.ahead.empty() && stream.ahead[0].stands_alone &&
         (header.time_of(stream.ahead[0].ticks) < window_.from ||
          header.time_of(stream.place->ticks) > window_.to)) {
    stream.place = stream.ahead.data();
    stream.ahead = stream.ahead.subspan(1);
    ++buffers_loaded_;
  }
}

bool record_merger::advance(cursor& stream) {
  const logfile_header& header = stream.file->header();
  stream.current.follows_damage = false;
  for (;;) {
    // Some writers count the filler as used.
    if (!stream.rest.empty() && byte_reader{stream.rest}.read<std::uint32_t>() != UINT32_MAX) {
      located_record& current = stream.current;
      current.offset = stream.place->offset + sizeof(buffer_header) +
                       static_cast<std::uint64_t>(stream.rest.data() - stream.storage.data());
      const char* const fault =
          take_record(stream.rest, header.front.pointer_size == 4 ? 4 : 8, current);
      if (fault == nullptr) {
        if (current.has_ticks) current.time = header.time_of(current.header.ticks);
        return true;
      }
      current.follows_damage = true;
      if (!stream.place->cut) {
        report_(stream.file->describe(
            current.offset, fmt::format("{}; the buffer's last {} passed over", fault,
                                        counted(stream.rest.size(), "byte is", "bytes are"))));
      }
    } else if (std::ranges::any_of(stream.rest, [](std::byte b) { return b != filler; })) {
      stream.current.follows_damage = true;
      report_(stream.file->describe(
          stream.place->offset,
          "a buffer has filler among its records; the rest of it is passed over"));
    }
    skip_buffers(stream);
    if (stream.ahead.empty()) {
      if (stream.current.follows_damage) stream.file->note_damaged_end();
      stream.storage = std::vector<std::byte>{};
      memory_ -= stream.memory;
      return false;
    }
    stream.place = stream.ahead.data();
    stream.ahead = stream.ahead.subspan(1);
    stream.rest = stream.file->load(*stream.place, stream.storage, report_);
    if (stream.place->follows_damage || stream.rest.size() < stream.place->used)
      stream.current.follows_damage = true;
    ++buffers_loaded_;
  }
}

record_merger::cursor* record_merger::earliest() {
  if (delivered_ != nullptr && advance(*delivered_)) {
    if (heap_.empty() || !comes_later(delivered_, heap_.front())) return delivered_;
    put_in_heap(*delivered_);
  }
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, comes_later);
    cursor& first = *heap_.back();
    heap_.pop_back();
    if (!std::exchange(first.is_waiting, false)) return &first;
    begin(first);
  }
  return nullptr;
}

const located_record* record_merger::next() {
  delivered_ = earliest();
  if (delivered_ == nullptr) return nullptr;
  located_record& found = delivered_->current;
  if (repeats_) [[unlikely]] {
    found.is_repeat =
        repeats_->is_repeat(found, *found.source, found.time,
                            !heap_.empty() && heap_.front()->current.time == found.time);
  }
  return &found;
}

double record_merger::progress() const {
  return buffers_ == 0 ? 1 : static_cast<double>(buffers_loaded_) / static_cast<double>(buffers_);
}

}  // namespace evtrace::inline v1::etl
