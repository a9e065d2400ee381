#include "etl/read/scanner.hpp"

#include "support/fail.hpp"

namespace evtrace::inline v1::etl {
namespace {

/// The caller has checked that it lies within the bytes.
template <class T>
[[gnu::always_inline]] inline T load_at(byte_view bytes, std::size_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes.data() + offset, sizeof value);
  return value;
}

/// Some writers count the filler as used.
bool is_at_filler(byte_view rest) {
  return rest.size() >= 4 && load_at<std::uint32_t>(rest, 0) == UINT32_MAX;
}

}  // namespace

scanner::scanner(scanned_block& block, const trace_clock& clock, std::uint64_t ticks)
    : block_{block}, clock_{clock}, is_evtraces_{block.source == nullptr}, ticks_at_origin_{ticks} {
  block.records = {};
  block.damage.clear();
  block.shapes = 1;
  block.ends_in_damage = false;
  if (block.source == nullptr) return;
  const logfile_header& header = block.source->header();
  const nanoseconds start = clock.of(header.time_of(header.record.ticks));
  is_evtraces_ = header.is_evtraces() && header.back.clock_type == 1 &&
                 std::abs(start) < trace_clock::farthest;
  ticks_at_origin_ = header.record.ticks - static_cast<std::uint64_t>(start);
}

[[gnu::always_inline]] inline nanoseconds scanner::time_of(std::uint64_t ticks) const {
  return std::clamp(static_cast<nanoseconds>(ticks - ticks_at_origin_), -trace_clock::farthest,
                    trace_clock::farthest);
}

/// `hint` is any part of the description that tells most descriptions apart.
[[gnu::always_inline]] inline std::uint32_t scanner::number_of(const shape_key& key,
                                                               std::uint64_t hint) {
  const auto& [form, id, more_id, descriptor, keywords] = key.header;
  auto& [newer, older] = recent_[(form + id + descriptor + hint) * 0x9E3779B97F4A7C15 >> 57];
  const auto is_it = [&key](const known_shape& known) {
    std::uint64_t differences = 0;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < key.header.size(); ++i)
      differences |= key.header[i] ^ known.key.header[i];
    return differences == 0 && key.description == known.key.description;
  };
  if (is_it(newer)) [[likely]]
    return newer.number;
  if (is_it(older)) return older.number;
  const auto [entry, is_new] = shapes_.try_emplace(key, block_.shapes);
  if (is_new) ++block_.shapes;
  older = std::exchange(newer, {key, entry->second});
  return newer.number;
}

[[gnu::always_inline]] inline bool scanner::scan_event(byte_view bytes, scanned_record& into) {
  using header = event_header;
  if (bytes.size() < sizeof(header)) return false;
  const auto flags = load_at<std::uint16_t>(bytes, offsetof(header, flags));
  std::size_t end = sizeof(header);
  std::size_t description = end;
  std::uint64_t hint = 0;
  into.related = {};
  for (bool more = (flags & header::has_items) != 0; more;) {
    // Each item that evtrace writes has at least eight bytes.
    if (end + sizeof(item_header) + sizeof hint > bytes.size()) return false;
    const auto item = load_at<item_header>(bytes, end);
    const std::size_t data = end + sizeof item;
    end = data + padded_data_size(item);
    if (end > bytes.size()) return false;
    if (item.type == item_type::related_activity && item.data_size == sizeof(guid) &&
        data == sizeof(header) + sizeof item) {
      into.related = load_at<guid>(bytes, data);
      description = end;
    } else if (item.type == item_type::event_schema || item.type == item_type::provider_traits) {
      hint = load_at<std::uint64_t>(bytes, data);
    } else {
      return false;
    }
    more = (item.more & 1) != 0;
  }
  const auto word = [&](std::size_t index) {
    return load_at<std::uint64_t>(bytes, offsetof(header, provider) + 8 * index);
  };
  into.time = time_of(load_at<std::uint64_t>(bytes, offsetof(header, ticks)));
  into.activity = load_at<guid>(bytes, offsetof(header, activity));
  into.thread = load_at<std::uint32_t>(bytes, offsetof(header, thread_id));
  into.process = load_at<std::uint32_t>(bytes, offsetof(header, process_id));
  into.shape = number_of({{std::uint64_t{into.process} << 32 | std::uint64_t{flags} << 2 | 1,
                           word(0), word(1), word(2), word(3)},
                          as_text(bytes.subspan(description, end - description))},
                         hint);
  return true;
}

[[gnu::always_inline]] inline bool scanner::scan_statement(byte_view bytes, scanned_record& into) {
  using header = statement_header;
  if (bytes.size() < sizeof(header)) return false;
  const auto found = load_at<header>(bytes, 0);
  if (found.front.options != header::options) return false;
  const auto id = std::bit_cast<std::array<std::uint64_t, 2>>(found.message_id);
  into.time = time_of(found.ticks);
  into.activity = into.related = {};
  into.thread = found.thread_id;
  into.process = found.process_id;
  into.shape = number_of({{2, id[0], id[1], found.front.number, 0}, {}}, 0);
  return true;
}

[[gnu::noinline]] const char* scanner::scan_any(byte_view bytes, scanned_record& into) const {
  const std::byte* const start = bytes.data();
  record found;
  if (const char* const fault = take_record(bytes, pointer_size_of(block_.source), found))
    return fault;
  const event_header& header = found.header;
  if (!found.has_ticks) {
    into.time = &into != block_.room.data() ? (&into)[-1].time : scanned_block::no_time;
  } else {
    into.time = is_evtraces_ ? time_of(header.ticks)
                             : clock_.of(block_.source->header().time_of(header.ticks));
  }
  into.activity = header.activity;
  into.related = found.related_activity().value_or(guid{});
  into.thread = header.thread_id;
  into.process = header.process_id;
  into.shape = 0;
  into.size = static_cast<std::uint16_t>(found.payload.data() + found.payload.size() - start);
  return nullptr;
}

/// Returns the first of the new places.
[[gnu::noinline]] scanned_record* scanner::grow() {
  const std::size_t full = block_.room.size();
  block_.room.resize(full + full / 2 + 256);
  return &block_.room[full];
}

const char* scanner::scan(byte_view& bytes, std::uint8_t buffer) {
  byte_view rest = bytes;
  const char* fault = nullptr;
  scanned_record* next = block_.room.data() + block_.records.size();
  for (const scanned_record* end = block_.room.data() + block_.room.size();
       !rest.empty() && !is_at_filler(rest); ++next) {
    if (next == end) [[unlikely]] {
      next = grow();
      end = block_.room.data() + block_.room.size();
    }
    scanned_record& into = *next;
    std::size_t size = 0;
    // The two forms that evtrace writes are read in place. All others take the general way.
    if (is_evtraces_ && rest.size() >= sizeof(event_header)) [[likely]] {
      const auto front = load_at<message_header>(rest, 0);
      const byte_view whole = rest.first(front.size <= rest.size() ? front.size : 0);
      if (front.marker == typed_marker
              ? front.type == header_type::event64 && scan_event(whole, into)
              : front.marker == message_marker && scan_statement(whole, into)) [[likely]]
        size = into.size = front.size;
    }
    if (size == 0) [[unlikely]] {
      fault = scan_any(rest, into);
      if (fault != nullptr) break;
      size = into.size;
    }
    into.bytes = rest.data();
    into.buffer = buffer;
    into.follows_damage = false;
    rest = rest.subspan(std::min(align8(size), rest.size()));
  }
  block_.records = {block_.room.data(), next};
  bytes = rest;
  return fault;
}

void scanner::load_and_scan() {
  const trace_file& file = *block_.source;
  const damage_handler report = [&](const std::string& text) { block_.damage.push_back(text); };
  block_.storage.resize(std::max(block_.storage.size(), block_.buffers.size()));
  bool& is_damaged = block_.ends_in_damage;
  for (std::size_t i = 0; i < block_.buffers.size(); ++i) {
    const buffer_entry& place = *block_.buffers[i].place;
    byte_view rest = file.load(place, block_.storage[i], report);
    block_.buffers[i].start = rest.data();
    is_damaged = is_damaged || place.follows_damage || rest.size() < place.used;
    const std::size_t first = block_.records.size();
    const std::size_t size = rest.size();
    const char* const fault = scan(rest, static_cast<std::uint8_t>(i));
    if (first < block_.records.size())
      block_.records[first].follows_damage = std::exchange(is_damaged, false);
    if (fault != nullptr) {
      is_damaged = true;
      if (!place.cut) {
        report(file.describe(place.offset + sizeof(buffer_header) + size - rest.size(),
                             fmt::format("{}; the buffer's last {} passed over", fault,
                                         counted(rest.size(), "byte is", "bytes are"))));
      }
    } else if (std::ranges::any_of(rest, [](std::byte b) { return b != filler; })) {
      is_damaged = true;
      report(file.describe(place.offset,
                           "a buffer has filler among its records; the rest of it is passed over"));
    }
  }
}

}  // namespace evtrace::inline v1::etl
