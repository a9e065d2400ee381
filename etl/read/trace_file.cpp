#include "etl/read/trace_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "etl/read/expand.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::etl {
namespace {

constexpr std::uint16_t processor_mask = 0x7FF;

logfile_header read_logfile_header(const descriptor& file, const std::string& path) {
  const struct stat status = status_of(file, path);
  if (S_ISDIR(status.st_mode)) fail("{}: not an .etl trace: it is a folder", path);
  if (!S_ISREG(status.st_mode))
    fail(
        "{}: a trace must be a regular file, because its buffers are read out of order; pipe it "
        "in, and give - as its name",
        path);
  std::array<std::byte, 4096> start{};
  return {std::span{start}.first(read_at(file, 0, start, path)), path};
}

buffer_entry entry_for(const buffer_header& head, std::uint64_t offset, std::uint64_t file_size) {
  const bool compressed = (head.flags & buffer_header::compressed) != 0;
  const std::uint64_t stored =
      std::min<std::uint64_t>(compressed ? head.size : head.used, file_size - offset);
  const bool wide = (head.flags & buffer_header::wide_processor_index) != 0;
  return {.offset = offset,
          .sequence = offset == 0 ? 0 : head.sequence,
          .ticks = head.ticks,
          .spans_since = head.links[1],
          .stored = static_cast<std::uint32_t>(stored - sizeof head),
          .used = static_cast<std::uint32_t>(head.used - sizeof head),
          .number = 0,
          .processor = static_cast<std::uint16_t>(head.processor & (wide ? processor_mask : 0xFF)),
          .compressed = compressed,
          .cut = head.size > file_size - offset,
          .follows_damage = false,
          .stands_alone = head.links[0] == buffer_header::stands_alone};
}

bool is_zeros(byte_view bytes) {
  return std::ranges::all_of(bytes, [](std::byte b) { return b == std::byte{}; });
}

/// One of them is damaged then, and none can say which buffers a window needs.
void distrust_times_out_of_order(std::vector<buffer_entry>& buffers) {
  if (std::ranges::is_sorted(buffers, {}, &buffer_entry::ticks)) return;
  for (buffer_entry& place : buffers) place.stands_alone = false;
}

}  // namespace

trace_file::trace_file(const std::string& path, descriptor file, const damage_handler& report)
    : path_{path},
      file_{std::move(file)},
      header_{read_logfile_header(file_, path)},
      // Measured after the header is read, so that a growing file holds all that the header counts.
      size_{static_cast<std::uint64_t>(status_of(file_, path).st_size)} {
  index_buffers(report);
}

std::string trace_file::describe(std::uint64_t offset, std::string_view damage) const {
  return fmt::format("{}: offset {:#x}: {}", path_, offset, damage);
}

const char* trace_file::fault_of(const buffer_header& candidate) const {
  const bool compressed = (candidate.flags & buffer_header::compressed) != 0;
  const std::uint32_t usual = header_.front.buffer_size;
  const bool expected = sizes_vary() || candidate.type == buffer_header::header_type ||
                        compressed || candidate.size == usual ||
                        candidate.size == header_.buffer.size ||
                        candidate.size == align8(candidate.used);
  if (!expected || candidate.size < sizeof candidate || candidate.size > 2 * largest_buffer) {
    return "a buffer's size is wrong";
  }
  // Where two fields agree, it is the file's header that is wrong.
  const bool fits = compressed ? candidate.used <= header_.form().largest_buffer(usual) ||
                                     candidate.used == candidate.saved_offset
                               : candidate.used <= candidate.size;
  if (!fits || candidate.used < sizeof candidate || candidate.used > largest_buffer) {
    return "a buffer's used length is wrong";
  }
  return nullptr;
}

/// Stricter than fault_of(), since ordinary records may look like a header.
bool trace_file::is_surely_a_header(const buffer_header& candidate) const {
  const bool is_of_this_writer =
      !header_.is_evtraces() || (candidate.logger_id == header_.buffer.logger_id &&
                                 candidate.state == buffer_header::xpress_state);
  return candidate.saved_offset == candidate.used && candidate.used % 8 == 0 &&
         candidate.flags < 0x80 && candidate.type < 8 && candidate.reference_count == 0 &&
         is_of_this_writer && fault_of(candidate) == nullptr;
}

/// Looks at every offset, because compressed buffers have no alignment.
trace_file::search_result trace_file::find_header(std::uint64_t from, std::uint64_t to) const {
  constexpr std::size_t step = 4096;
  std::array<std::byte, step + sizeof(buffer_header)> window{};
  bool only_zeros = true;
  for (std::uint64_t base = from; base < to; base += step) {
    const byte_view bytes = std::span{window}.first(read_at(file_, base, window, path_));
    if (is_zeros(bytes)) continue;
    only_zeros = false;
    for (std::size_t at = 0; at < std::min<std::uint64_t>(step, to - base) &&
                             at + sizeof(buffer_header) <= bytes.size();
         ++at) {
      if (is_surely_a_header(byte_reader{bytes.subspan(at)}.read<buffer_header>()))
        return {base + at, false};
    }
  }
  return {to, only_zeros};
}

/// Where sizes vary, a wrong one may have led past later buffers, and even past the file's end.
/// Returns the offset of the first of those. `place` may be null.
std::optional<std::uint64_t> trace_file::end_at_first_header(buffer_entry* place,
                                                             std::uint64_t end) const {
  if (place == nullptr || !sizes_vary()) return std::nullopt;
  const std::uint64_t records = place->offset + sizeof(buffer_header);
  const std::uint64_t next = find_header(records, end).offset;
  if (next == end) return std::nullopt;
  place->stored = std::min(place->stored, static_cast<std::uint32_t>(next - records));
  place->cut = false;
  return next;
}

void trace_file::index_buffers(const damage_handler& report) {
  std::map<std::uint16_t, std::vector<buffer_entry>> by_processor;
  buffer_entry* last = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t found = 0;
  bool damaged = false;
  bool passed_over = false;
  const auto damage = [&](std::uint64_t at, std::string_view what) {
    damaged = ends_in_damage_ = true;
    report(describe(at, what));
  };
  const auto goes_back = [&] {
    const std::optional<std::uint64_t> next = end_at_first_header(last, std::min(offset, size_));
    if (!next) return false;
    damage(last->offset, "a buffer's size is wrong");
    offset = *next;
    return true;
  };
  while (offset < size_) {
    buffer_header head{};
    const std::span head_bytes = std::as_writable_bytes(std::span{&head, 1});
    const bool whole =
        read_at(file_, offset, head_bytes, path_) == sizeof head && size_ - offset >= sizeof head;
    const bool cut = !whole || head.size > size_ - offset;
    // A running session has written over the zeros that ended the file when it was measured.
    if (cut && static_cast<std::uint64_t>(status_of(file_, path_).st_size) != size_) break;
    if (!is_surely_a_header(head) && !is_zeros(head_bytes) && goes_back()) continue;
    if (const char* fault = whole ? fault_of(head) : "the file ends inside a buffer's header") {
      const auto [next, only_zeros] = find_header(offset + 1, size_);
      // Zeros up to the end are space that a running session has set aside.
      if (!only_zeros || !is_zeros(head_bytes))
        damage(offset, fmt::format("{}; {} passed over", fault,
                                   counted(next - offset, "byte is", "bytes are")));
      passed_over = true;
      offset = next;
      continue;
    }
    ends_in_damage_ = false;
    buffer_entry entry = entry_for(head, offset, size_);
    entry.number = static_cast<std::uint32_t>(found++);
    entry.follows_damage = std::exchange(passed_over, false);
    last = &by_processor[entry.processor].emplace_back(entry);
    // The first buffer always has the mark; there, the first flush sets the end time.
    closed_ = offset == 0 ? header_.front.end_time != header_.back.start_time
                          : (head.flags & buffer_header::flush_marker) != 0;
    offset += head.size;
    if (cut && !goes_back()) damage(size_, "the file ends inside a buffer");
  }
  const bool circular = (header_.front.mode & logfile_front::circular) != 0;
  if (!damaged && !circular && found < header_.front.buffers_written) {
    damage(size_, fmt::format("the file ends after {} of its {} buffers", found,
                              header_.front.buffers_written));
  }
  closed_ = closed_ || damaged;
  for (auto& [processor, buffers] : by_processor) {
    // A circular file that has wrapped holds its newest buffers first.
    if (circular) std::ranges::stable_sort(buffers, {}, &buffer_entry::sequence);
    distrust_times_out_of_order(buffers);
    streams_.push_back(std::move(buffers));
  }
}

void trace_file::close_between_loads() {
  if (path_ == "-") return;
  const struct stat status = status_of(file_, path_);
  identity_ = {status.st_dev, status.st_ino};
  file_ = descriptor{};
}

/// Empty if it is no longer there.
descriptor trace_file::open_again() const {
  descriptor file = try_open(path_, O_RDONLY | O_NONBLOCK);
  if (!file && errno != ENOENT) fail_with_errno(path_, "open");
  if (!file) return file;
  const struct stat status = status_of(file, path_);
  return std::pair{status.st_dev, status.st_ino} == identity_ ? std::move(file) : descriptor{};
}

byte_view trace_file::load(const buffer_entry& place, std::vector<std::byte>& storage,
                           const damage_handler& report) const {
  const descriptor reopened = file_ ? descriptor{} : open_again();
  const descriptor& file = file_ ? file_ : reopened;
  if (!file) {
    report(describe(place.offset, "the file has been deleted or replaced since decoding began"));
    return {};
  }
  const std::uint64_t start = place.offset + sizeof(buffer_header);
  if (!place.compressed) {
    if (storage.size() < place.stored) storage.resize(place.stored);
    const std::span records = std::span{storage}.first(
        read_at(file, start, std::span{storage}.first(place.stored), path_));
    if (constexpr std::size_t marker = offsetof(kernel_header, marker);
        place.offset == 0 && records.size() > marker)
      records[marker] = std::byte{typed_marker};
    return records;
  }
  if (const std::uint32_t algorithm = header_.buffer.state & 0xFFFF;
      algorithm == 2 || algorithm == 4) {
    report(describe(place.offset, fmt::format("{} compression is not supported",
                                              algorithm == 2 ? "LZNT1" : "XPRESS Huffman")));
    return {};
  }
  if (storage.size() < std::size_t{place.used} + place.stored)
    storage.resize(std::size_t{place.used} + place.stored);
  const std::span<std::byte> packed = std::span{storage}.subspan(place.used, place.stored);
  const std::size_t size = expand(header_.form(), packed.first(read_at(file, start, packed, path_)),
                                  std::span{storage}.first(place.used), !place.cut);
  if (size < place.used && !place.cut)
    report(describe(place.offset, header_.form().is_packed
                                      ? "a packed buffer is damaged, and is passed over"
                                      : "a buffer's compressed data is damaged"));
  return std::span{storage}.first(size);
}

void align_clock_steps(std::span<trace_file> files) {
  std::map<std::uint64_t, std::pair<std::int64_t, std::int64_t>> end_and_step;  // By session.
  for (const trace_file& file : files) {
    const logfile_header header = file.header().without_clock_step();
    const std::pair own{header.front.end_time, file.header().clock_step};
    auto& latest = end_and_step.try_emplace(header.session_hash, own).first->second;
    latest = std::max(latest, own);
  }
  for (trace_file& file : files)
    file.set_clock_step(end_and_step[file.header().session_hash].second);
}

std::vector<std::uint32_t> by_start(std::span<const trace_file> files) {
  std::vector<std::uint32_t> order(files.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(
      order, {}, [&](std::uint32_t file) { return files[file].header().complete_from(); });
  return order;
}

trace_clock clock_for(std::span<const trace_file> files) {
  const logfile_header& middle = files[by_start(files)[files.size() / 2]].header();
  return {middle.time_of(middle.record.ticks)};
}

std::vector<std::uint32_t> preceding_files(std::span<const trace_file> files) {
  std::vector<std::uint32_t> preceding(files.size());
  std::map<std::uint64_t, std::uint32_t> last_to_end;  // By session.
  for (const std::uint32_t file : by_start(files)) {
    const logfile_header& header = files[file].header();
    std::uint32_t& last = last_to_end.try_emplace(header.session_hash, file).first->second;
    preceding[file] = last;
    if (header.front.end_time > files[last].header().front.end_time) last = file;
  }
  return preceding;
}

std::vector<std::uint32_t> overlapped_files(std::span<const trace_file> files) {
  std::vector<std::uint32_t> overlapped = preceding_files(files);
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    const logfile_header& header = files[file].header();
    const std::int64_t end = files[overlapped[file]].header().front.end_time;
    // A file of Windows has a hash of its own, so another with the same is a copy.
    if (header.is_evtraces() && header.complete_from() >= end) overlapped[file] = file;
  }
  return overlapped;
}

}  // namespace evtrace::inline v1::etl
