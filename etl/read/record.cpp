#include "etl/read/record.hpp"

#include <algorithm>
#include <cstring>

namespace evtrace::inline v1::etl {
namespace {

void read_event_record(byte_reader& reader, record& into) {
  const byte_view header = reader.bytes(sizeof into.header);
  if (header.empty()) return;
  std::memcpy(static_cast<void*>(&into.header), header.data(), sizeof into.header);
  if ((into.header.flags & event_header::has_items) == 0) return;
  const byte_view start = reader.rest();
  for (bool more = true; more && !reader.failed();) {
    const auto item = reader.read<item_header>();
    const std::size_t slot = record::slot_of(item.type);
    if (slot < into.item_places.size() && into.item_places[slot].offset == 0)
      into.item_places[slot] = {static_cast<std::uint16_t>(start.size() - reader.rest().size()),
                                item.data_size};
    reader.bytes(padded_data_size(item));
    more = (item.more & 1) != 0;
  }
  into.items = start.first(start.size() - reader.rest().size());
}

void read_kernel_record(byte_reader& reader, record& into) {
  const auto head = reader.read<kernel_header>();
  const bool perfinfo = head.type >= header_type::perfinfo32;
  into.group = head.group;
  event_header& header =
      into.header = {.descriptor = {.version = head.version, .opcode = head.opcode}};
  header.thread_id = perfinfo ? no_id : reader.read<std::uint32_t>();
  header.process_id = perfinfo ? no_id : reader.read<std::uint32_t>();
  header.ticks = reader.read<std::uint64_t>();
  if (perfinfo) reader.bytes(std::size_t{8} * ((head.counters & 7U) + (head.counters >> 7U)));
  if (head.type <= header_type::system64) {
    header.kernel_time = reader.read<std::uint32_t>();
    header.user_time = reader.read<std::uint32_t>();
  }
}

void read_classic_record(byte_reader& reader, record& into) {
  const auto head = reader.read<classic_header>();
  const bool instance =
      head.type == header_type::instance32 || head.type == header_type::instance64;
  into.kind = instance ? record_kind::instance : record_kind::classic;
  into.header = {.thread_id = head.thread_id,
                 .process_id = head.process_id,
                 .ticks = head.ticks,
                 .provider = head.event_class,
                 .descriptor = {.version = static_cast<std::uint8_t>(head.version),
                                .level = head.level,
                                .opcode = head.opcode},
                 .kernel_time = head.kernel_time,
                 .user_time = head.user_time};
  if (instance) into.items = reader.bytes(8 + sizeof(guid));
}

void read_message_record(byte_reader& reader, record& into) {
  const auto head = reader.read<message_header>();
  const auto has = [&](std::uint16_t option) { return (head.options & option) != 0; };
  event_header& header =
      into.header = {.thread_id = no_id, .process_id = no_id, .descriptor = {.id = head.number}};
  if (has(message_header::has_sequence)) into.sequence = reader.read<std::uint32_t>();
  if (has(message_header::has_component)) {
    header.provider.data1 = reader.read<std::uint32_t>();
  } else if (has(message_header::has_guid)) {
    header.provider = reader.read<guid>();
  }
  into.has_ticks = has(message_header::has_ticks);
  if (into.has_ticks || has(message_header::has_room_for_ticks))
    header.ticks = reader.read<std::uint64_t>();
  if (has(message_header::has_thread)) {
    header.thread_id = reader.read<std::uint32_t>();
    header.process_id = reader.read<std::uint32_t>();
  }
  if (has(message_header::pointer32)) into.pointer_size = 4;
  if (has(message_header::pointer64)) into.pointer_size = 8;
}

struct record_form {
  record_kind kind = record_kind::event;
  std::uint8_t pointer_size = 0;  ///< 0 for a type that is not known.
};

record_form form_of(header_type type) {
  switch (type) {
    case header_type::event64: return {record_kind::event, 8};
    case header_type::event32: return {record_kind::event, 4};
    case header_type::system64:
    case header_type::compact64:
    case header_type::perfinfo64: return {record_kind::kernel, 8};
    case header_type::system32:
    case header_type::compact32:
    case header_type::perfinfo32: return {record_kind::kernel, 4};
    case header_type::classic64:
    case header_type::instance64: return {record_kind::classic, 8};
    case header_type::classic32:
    case header_type::instance32: return {record_kind::classic, 4};
    default: return {};
  }
}

}  // namespace

[[gnu::flatten]] const char* take_record(byte_view& bytes, std::uint8_t pointer_size,
                                         record& into) {
  if (bytes.size() < sizeof(kernel_header)) return "a record is cut short";
  const auto head = byte_reader{bytes}.read<kernel_header>();
  record_form form;
  if (head.marker == typed_marker) form = form_of(head.type);
  if (head.marker == message_marker) form = {record_kind::message, pointer_size};
  if (form.pointer_size == 0) return "no known kind of record starts here";
  const std::size_t size =
      form.kind == record_kind::kernel ? head.size : byte_reader{bytes}.read<std::uint16_t>();
  if (size > bytes.size()) return "a record runs past the end of its buffer";

  into.kind = form.kind;
  into.pointer_size = form.pointer_size;
  into.group = 0;
  into.has_ticks = true;
  into.sequence = 0;
  into.items = {};
  into.item_places = {};
  byte_reader reader{bytes.first(size)};
  switch (form.kind) {
    case record_kind::event: read_event_record(reader, into); break;
    case record_kind::message: read_message_record(reader, into); break;
    case record_kind::kernel: read_kernel_record(reader, into); break;
    default: read_classic_record(reader, into);
  }
  if (reader.failed()) return "a record is smaller than its header";
  into.payload = reader.rest();
  bytes = bytes.subspan(std::min(align8(size), bytes.size()));
  return nullptr;
}

}  // namespace evtrace::inline v1::etl
