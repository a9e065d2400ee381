// The input is the content of a packed buffer, whose checksum is not looked at. The records that it
// gives must survive being packed again.

#include "etl/pack/unpacker.hpp"
#include "etl/read/record.hpp"
#include "etl/write/buffer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace evtrace;
  std::vector<std::byte> records(16 << 10);
  records.resize(etl::unpack(std::as_bytes(std::span{data, size}), records, false));

  etl::buffer again{records.size() + 4096, true};
  byte_view rest = records;
  for (etl::record next; !rest.empty();) {
    byte_view after = rest;
    if (etl::take_record(after, 8, next) != nullptr ||
        (next.kind != etl::record_kind::event && next.kind != etl::record_kind::message))
      break;
    again.add({rest.data(), next.payload.data() + next.payload.size()});
    rest = after;
  }
  records.resize(records.size() - rest.size());
  const etl::stored_buffer stored = again.take();
  std::vector<std::byte> restored(stored.expanded_size);
  if (!stored.is_plain()) restored.resize(etl::unpack(stored.bytes, restored, true));
  if (!std::ranges::equal(stored.is_plain() ? stored.bytes : restored, records)) std::abort();
  return 0;
}
