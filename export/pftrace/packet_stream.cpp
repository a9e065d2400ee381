#include "export/pftrace/packet_stream.hpp"

#include <zlib.h>

#include "export/pftrace/fields.hpp"
#include "support/fail.hpp"
#include "support/pipeline.hpp"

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
  auto& ids = ids_.at(table);
  if (const auto known = ids.find(name); known != ids.end()) return known->second;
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
  constexpr std::size_t max_deflating = 8;
  if (deflating_.size() == max_deflating) write_oldest();
  if (!deflating_.empty()) jobs_.hire(std::min<std::size_t>(usable_cores() - 1, 3));
  auto& [bytes, done] = deflating_.emplace_back(std::exchange(packets_, {}), std::future<void>{});
  packets_.reserve(bytes.capacity());
  done = jobs_.submit([&target = bytes] { compress_in_place(target); });
}

void packet_stream::write_oldest() {
  jobs_.await(std::move(deflating_.front().second));
  output_.write(deflating_.front().first);
  deflating_.pop_front();
}

void packet_stream::finish() {
  if (!packets_.empty()) deflate_packets();
  while (!deflating_.empty()) write_oldest();
}

}  // namespace evtrace::inline v1::exports
