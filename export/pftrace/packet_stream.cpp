#include "export/pftrace/packet_stream.hpp"

#include <zlib.h>

#include "export/pftrace/fields.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {

namespace {

/// Replaces the packets by one that holds them.
void compress_in_place(std::string& packets) {
  uLongf size = compressBound(packets.size());
  std::string deflated(size, '\0');
  const int outcome =
      compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(packets.data()), packets.size(), Z_BEST_SPEED);
  if (outcome != Z_OK) fail("zlib: {}", zError(outcome));
  packets.clear();
  pbf_writer trace{packets};
  pbf_writer{trace, perfetto::trace_packet}.add_bytes(perfetto::packet::compressed, deflated.data(),
                                                      size);
}

}  // namespace

packet_stream::packet_stream(const output::output_file& output) : output_{output} {}

std::uint64_t packet_stream::intern(unsigned table, std::string_view name) {
  // Most names come again from the same place, which is quicker to look up than their text.
  known_name& recent =
      recent_[(std::bit_cast<std::uintptr_t>(name.data()) + table) % recent_.size()];
  if (recent.table == table && recent.text == name) return recent.id;
  auto& ids = ids_.at(table);
  if (const auto known = ids.find(name); known != ids.end())
    return (recent = {table, known->first, known->second}).id;
  const std::uint64_t id = ids.size() + 1;
  ids.emplace(names_.emplace_back(name), id);
  pbf_writer tables{new_names_};
  pbf_writer added{tables, table};
  added.add_uint64(perfetto::interned::id, id);
  add_text(added, perfetto::interned::name, name);
  return id;
}

void packet_stream::add(unsigned field, const std::string& message,
                        std::optional<std::int64_t> time) {
  namespace packet = perfetto::packet;
  {
    pbf_writer trace{packets_};
    pbf_writer added{trace, perfetto::trace_packet};
    if (time) added.add_int64(packet::timestamp, std::max<std::int64_t>(*time, 0));
    added.add_uint32(packet::sequence, 1);
    added.add_uint32(packet::flags,
                     std::exchange(is_first_, false) ? packet::state_cleared : packet::needs_state);
    if (!new_names_.empty()) added.add_message(packet::interned, std::exchange(new_names_, {}));
    added.add_message(field, message);
  }
  // Perfetto wants a packet, also a compressed one, to stay below 512 KB.
  if (packets_.size() > 256 << 10) deflate_packets();
}

void packet_stream::deflate_packets() {
  const auto group = std::make_shared<std::string>(std::exchange(packets_, {}));
  packets_.reserve(group->capacity());
  deflating_.add([group] { compress_in_place(*group); }, [this, group] { output_.write(*group); });
}

void packet_stream::finish() {
  if (!packets_.empty()) deflate_packets();
  deflating_.finish();
}

}  // namespace evtrace::inline v1::exports
