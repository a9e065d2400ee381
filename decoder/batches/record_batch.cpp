#include "decoder/batches/record_batch.hpp"

#include <evtrace/detail/wire/payload.hpp>

namespace evtrace::inline v1::decode {

bool record_batch::fill(event_stream& events, event_filter& filter) {
  entries_.resize(most_records);
  bytes_.resize(full_weight + etl::largest_record);
  std::byte* end = bytes_.data();
  const auto keep = [&end](byte_view& bytes) {
    std::byte* const start = std::exchange(end, detail::copy(end, event_data{bytes}));
    bytes = {start, bytes.size()};
  };
  count_ = 0;
  for (std::size_t weight = 0; count_ < most_records && weight < full_weight; ++count_) {
    auto& [record, selected, depth] = entries_[count_];
    if (record.stack.capacity() + record.code_pointers.capacity() > most_kept_addresses)
        [[unlikely]]
      record = {};
    if (!events.learn_next(record)) return false;
    keep(record.items);
    keep(record.payload);
    weight += record.items.size() + record.payload.size() + record.completed.size() +
              record.stack.size() * sizeof(code_address);
    selected = {};
    if (!filter.active()) continue;
    decode_record(record, scratch_);
    selected = filter.select(scratch_);
  }
  return true;
}

}  // namespace evtrace::inline v1::decode
