#include "etl/read/record_merger.hpp"

#include <set>

#include "support/fail.hpp"

namespace evtrace::inline v1::etl {
namespace {

/// With its list of records, a block then stays in a core's cache.
constexpr std::size_t block_size = 192 << 10;

/// Equal times keep the order of the cursors. That puts a file's header first, and the end of one
/// file before the beginning of the next. But a Start that snapshots keep from before is taken
/// from the last of them, which knows best what became of its span.
constexpr auto comes_later = [](const auto* a, const auto* b) {
  if (a->time != b->time) return a->time > b->time;
  const bool a_keeps = a->time < a->complete_from;
  const bool b_keeps = b->time < b->complete_from;
  return a_keeps != b_keeps ? b_keeps : a_keeps ? a < b : a > b;
};

/// By file. A snapshot may keep events that any earlier one has. The files of a series share none,
/// though they may have equal ones where they meet.
std::vector<std::uint64_t> groups_of(std::span<const trace_file> files,
                                     std::span<const std::uint32_t> overlapped) {
  std::set<std::uint64_t> sessions_that_keep;
  for (const trace_file& file : files) {
    if (file.header().has_older_events()) sessions_that_keep.insert(file.header().session_hash);
  }
  std::vector<std::uint64_t> groups(files.size());
  for (const std::uint32_t index : by_start(files)) {
    const std::uint64_t session = files[index].header().session_hash;
    groups[index] = sessions_that_keep.contains(session) ? session
                    : overlapped[index] != index         ? groups[overlapped[index]]
                                                         : index;
  }
  return groups;
}

}  // namespace

record_merger::record_merger(std::span<const trace_file> files, const trace_clock& clock,
                             damage_handler report)
    : clock_{clock}, report_{std::move(report)} {
  const std::vector<std::uint32_t> overlapped = overlapped_files(files);
  const std::vector<std::uint64_t> groups = groups_of(files, overlapped);
  for (const std::uint32_t index : by_start(files)) {
    const trace_file& file = files[index];
    if (overlapped[index] != index || (file.header().has_older_events() && files.size() > 1))
      repeats_.emplace();
    for (const buffer_stream& stream : file.streams()) {
      cursors_.push_back({&file, index, stream,
                          clock.of({std::max<std::int64_t>(0, file.header().back.start_time)}),
                          std::ranges::max(stream, {}, &buffer_entry::used).used, groups[index]});
      if (file.header().has_older_events())
        cursors_.back().complete_from = clock.of({file.header().complete_from()});
      buffers_ += stream.size();
    }
  }
  for (cursor& stream : cursors_) {
    const bool can_wait = stream.file->header().is_evtraces() && stream.file->streams().size() == 1;
    can_wait ? put_in_heap(stream) : begin(stream);
  }
}

void record_merger::begin(cursor& stream) {
  stream.has_begun = true;
  ++streams_open_;
  memory_ += stream.memory;
  if (memory_ > max_buffer_memory)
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
  while (stream.previous != nullptr && !stream.ahead.empty() && stream.ahead[0].stands_alone &&
         (header.time_of(stream.ahead[0].ticks) < window_.from ||
          header.time_of(stream.previous->ticks) > window_.to)) {
    stream.previous = stream.ahead.data();
    stream.ahead = stream.ahead.subspan(1);
    ++buffers_passed_;
  }
}

/// The one that was made first is tried first, since it is the likeliest to be in the cache.
std::shared_ptr<scanned_block> record_merger::unused_block() {
  const auto found = std::ranges::find(blocks_, 1, &std::shared_ptr<scanned_block>::use_count);
  return found != blocks_.end() ? *found : blocks_.emplace_back(std::make_shared<scanned_block>());
}

void record_merger::order_blocks(cursor& stream, std::size_t count) {
  for (skip_buffers(stream); stream.ordered.size() < count && !stream.ahead.empty();) {
    const std::shared_ptr<scanned_block> block = unused_block();
    block->serial = ++blocks_ordered_;
    block->file = stream.index;
    block->source = stream.file;
    block->buffers.clear();
    for (std::size_t size = 0; !stream.ahead.empty() && size * streams_open_ < block_size / 8 * 7 &&
                               block->buffers.size() < scanned_block::max_buffers;
         skip_buffers(stream)) {
      stream.previous = stream.ahead.data();
      stream.ahead = stream.ahead.subspan(1);
      block->buffers.push_back({stream.previous});
      size += stream.previous->used;
    }
    stream.ordered.emplace_back(
        block, jobs_.submit([this, &target = *block] { scanner{target, clock_}.load_and_scan(); }));
  }
}

/// False at the end of the stream.
bool record_merger::advance(cursor& stream) {
  bool is_damaged = false;
  while (stream.rest.empty()) {
    if (const auto finished = std::exchange(stream.block, nullptr)) {
      is_damaged = finished->ends_in_damage || (is_damaged && finished->records.empty());
      if (!finished->records.empty()) stream.time = finished->records.back().time;
    }
    const bool may_read_ahead = helpers_ != 0 && stream.memory <= 2 << 20 && memory_ <= 32 << 20;
    // A small trace is read before a thread would have started.
    if (may_read_ahead && blocks_ordered_ > 8) jobs_.hire(helpers_);
    order_blocks(stream, may_read_ahead ? 2 + 3 * helpers_ / streams_open_ : 1);
    if (stream.ordered.empty()) {
      if (is_damaged) stream.file->note_damaged_end();
      --streams_open_;
      memory_ -= stream.memory;
      return false;
    }
    jobs_.await(std::move(stream.ordered.front().second));
    stream.block = std::move(stream.ordered.front().first);
    stream.ordered.erase(stream.ordered.begin());
    const std::span<scanned_record> records = stream.block->records;
    std::ranges::for_each(stream.block->damage, std::ref(report_));
    buffers_passed_ += stream.block->buffers.size();
    if (is_damaged && !records.empty()) records.front().follows_damage = true;
    for (std::size_t i = 0; i < records.size() && records[i].time == scanned_block::no_time; ++i)
      records[i].time = stream.time;
    stream.rest = records;
  }
  stream.time = stream.rest.front().time;
  return true;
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
    if (first.has_begun) return &first;
    begin(first);
  }
  return nullptr;
}

record_run record_merger::next(std::size_t max_records) {
  delivered_ = earliest();
  if (delivered_ == nullptr) return {};
  std::span<const scanned_record>& rest = delivered_->rest;
  std::size_t count = std::min(rest.size(), max_records);
  const nanoseconds until = heap_.empty() ? INT64_MAX : heap_.front()->time;
  if (!heap_.empty()) {
    const auto is_due = [&](const scanned_record& later) { return later.time < until; };
    const auto others = rest.subspan(1, count - 1);
    count = 1 + static_cast<std::size_t>(std::ranges::find_if_not(others, is_due) - others.begin());
  }
  bool is_repeat = false;
  if (repeats_) [[unlikely]] {
    is_repeat = repeats_->is_repeat(rest.front(), *delivered_->file, delivered_->group,
                                    rest.front().time == until);
    if (is_repeat || (count > 1 && rest[1].time == rest[0].time)) count = 1;
  }
  return {&delivered_->block, std::exchange(rest, rest.subspan(count)).first(count), is_repeat};
}

void record_merger::for_each_record(const std::function<void(const located_record&)>& visit) {
  located_record whole;
  for (record_run run = next(SIZE_MAX); !run.records.empty(); run = next(SIZE_MAX)) {
    for (const scanned_record& found : run.records) {
      whole.assign(found, **run.block, clock_);
      visit(whole);
    }
  }
}

double record_merger::progress() const {
  return buffers_ == 0 ? 1 : static_cast<double>(buffers_passed_) / static_cast<double>(buffers_);
}

}  // namespace evtrace::inline v1::etl
