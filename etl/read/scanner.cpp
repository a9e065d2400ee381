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

[[gnu::noinline]] std::uint32_t scanner::look_up(recent_shapes& recent, shape_key key) {
  auto& [newer, older] = recent;
  if (older.key == key) return older.number;
  const auto [entry, is_new] = shapes_.try_emplace(key, block_.shapes);
  if (is_new) ++block_.shapes;
  older = std::exchange(newer, {key, entry->second});
  return newer.number;
}

/// `hint` is any number that tells most shapes apart.
[[gnu::always_inline]] inline std::uint32_t scanner::number_of(const shape_key& key,
                                                               std::uint64_t hint) {
  recent_shapes& recent = recent_[(key.form + hint) * 0x9E3779B97F4A7C15 >> 57];
  // The copy is made only here, so that the key can otherwise stay in registers.
  return recent[0].key == key
             ? recent[0].number
             : look_up(recent, {key.id, key.descriptor, key.form, key.description});
}

[[gnu::always_inline]] inline bool scanner::scan_event(byte_view bytes, scanned_record& into) {
  using header = event_header;
  if (bytes.size() < sizeof(header)) return false;
  const auto flags = load_at<std::uint16_t>(bytes, offsetof(header, flags));
  std::size_t end = sizeof(header);
  bool has_more = (flags & header::has_items) != 0;
  into.related = {};
  if (constexpr std::size_t size = sizeof(item_header) + sizeof(guid);
      has_more && end + size <= bytes.size()) {
    constexpr auto last = std::bit_cast<std::uint64_t>(
        item_header{size, item_type::related_activity, 0, sizeof(guid)});
    constexpr auto more = std::bit_cast<std::uint64_t>(item_header{0, {}, 1, 0});
    if (const auto item = load_at<std::uint64_t>(bytes, end); (item & ~more) == last) {
      into.related = load_at<guid>(bytes, end + sizeof item);
      end += size;
      has_more = item != last;
    }
  }
  const std::size_t description = end;
  auto hint = load_at<std::uint64_t>(bytes, offsetof(header, provider)) +
              load_at<std::uint64_t>(bytes, offsetof(header, descriptor));
  while (has_more) {
    // Each item that evtrace writes has at least eight bytes.
    if (end + sizeof(item_header) + sizeof hint > bytes.size()) return false;
    const auto item = load_at<item_header>(bytes, end);
    hint += load_at<std::uint64_t>(bytes, end + sizeof item);
    end += sizeof item + padded_data_size(item);
    if (end > bytes.size() ||
        (item.type != item_type::event_schema && item.type != item_type::provider_traits))
      return false;
    has_more = (item.more & 1) != 0;
  }
  into.activity = load_at<guid>(bytes, offsetof(header, activity));
  const std::uint64_t process = load_at<std::uint32_t>(bytes, offsetof(header, process_id));
  into.shape =
      number_of({load_at<shape_key::words>(bytes, offsetof(header, provider)),
                 load_at<shape_key::words>(bytes, offsetof(header, descriptor)),
                 process << 32 | (end - description) << 16 | flags,
                 {reinterpret_cast<const char*>(bytes.data() + description), end - description}},
                hint);
  return scan_origin(bytes, offsetof(header, ticks), offsetof(header, thread_id), into);
}

[[gnu::always_inline]] inline bool scanner::scan_statement(byte_view bytes, scanned_record& into) {
  using header = statement_header;
  if (bytes.size() < sizeof(header)) return false;
  const auto front = load_at<message_header>(bytes, 0);
  if (front.options != header::options) return false;
  into.activity = into.related = {};
  into.shape = number_of({load_at<shape_key::words>(bytes, offsetof(header, message_id)),
                          shape_key::words{},
                          0xFFFF0000U | front.number,
                          {}},
                         load_at<std::uint64_t>(bytes, offsetof(header, message_id)));
  return scan_origin(bytes, offsetof(header, ticks), offsetof(header, thread_id), into);
}

/// False if its time is too far away to be counted.
[[gnu::always_inline]] inline bool scanner::scan_origin(byte_view bytes, std::size_t ticks,
                                                        std::size_t thread,
                                                        scanned_record& into) const {
  const std::uint64_t time = load_at<std::uint64_t>(bytes, ticks) - ticks_at_origin_;
  into.time = static_cast<nanoseconds>(time);
  into.thread = load_at<std::uint32_t>(bytes, thread);
  into.process = load_at<std::uint32_t>(bytes, thread + sizeof into.thread);
  return time + trace_clock::farthest < 2 * trace_clock::farthest;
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
    into.time = is_evtraces_ ? std::clamp(static_cast<nanoseconds>(header.ticks - ticks_at_origin_),
                                          -trace_clock::farthest, trace_clock::farthest)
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

/// Reads the two forms that evtrace writes, in place, and stops at any other. Returns the end of
/// the new records.
[[gnu::noinline]] scanned_record* scanner::scan_usual(byte_view& bytes, std::uint8_t buffer,
                                                      scanned_record* next) {
  const std::byte* at = bytes.data();
  const std::byte* const end = at + bytes.size();
  for (const scanned_record* const last = block_.room.data() + block_.room.size();
       next != last && end - at >= std::ssize(object_bytes(message_header{})); ++next) {
    const auto size = load_at<std::uint16_t>({at, end}, 0);
    const auto type = load_at<header_type>({at, end}, offsetof(message_header, type));
    const auto marker = load_at<std::uint8_t>({at, end}, offsetof(message_header, marker));
    if (align8(size) > static_cast<std::size_t>(end - at) ||
        !(marker == typed_marker ? type == header_type::event64 && scan_event({at, size}, *next)
                                 : marker == message_marker && scan_statement({at, size}, *next)))
        [[unlikely]]
      break;
    next->bytes = std::exchange(at, at + align8(size));
    next->size = size;
    next->buffer = buffer;
    next->follows_damage = false;
  }
  bytes = {at, end};
  return next;
}

const char* scanner::scan(byte_view& bytes, std::uint8_t buffer) {
  const char* fault = nullptr;
  for (std::size_t count = block_.records.size();; ++count) {
    if (is_evtraces_)
      count = static_cast<std::size_t>(scan_usual(bytes, buffer, block_.room.data() + count) -
                                       block_.room.data());
    if (count == block_.room.size()) block_.room.resize(count + count / 2 + 256);
    block_.records = {block_.room.data(), count};
    if (bytes.empty() || is_at_filler(bytes)) break;
    scanned_record& into = block_.room[count];
    fault = scan_any(bytes, into);
    if (fault != nullptr) break;
    into.bytes = bytes.data();
    into.buffer = buffer;
    into.follows_damage = false;
    bytes = bytes.subspan(std::min(align8(into.size), bytes.size()));
  }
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
