#include "support/spill_store.hpp"

#include <algorithm>

namespace evtrace::inline v1 {

spill_store::page& spill_store::page_at(std::uint64_t offset) {
  const std::uint64_t number = offset / page_size;
  page& slot = pages_[number % pages_.size()];
  if (slot.number == number && !slot.bytes.empty()) return slot;
  if (slot.has_changed) {
    if (!file_.open) file_ = make_temporary_file(purpose_);
    write_at(file_.open, slot.number * page_size, slot.bytes, file_.name);
  }
  slot.number = number;
  slot.has_changed = false;
  slot.bytes.assign(page_size, std::byte{});
  if (file_.open) read_at(file_.open, number * page_size, slot.bytes, file_.name);
  return slot;
}

void spill_store::read(std::uint64_t offset, std::span<std::byte> into) {
  while (!into.empty()) {
    const byte_view rest = byte_view{page_at(offset).bytes}.subspan(offset % page_size);
    const std::size_t size = std::min(rest.size(), into.size());
    std::ranges::copy(rest.first(size), into.begin());
    into = into.subspan(size);
    offset += size;
  }
}

void spill_store::write(std::uint64_t offset, byte_view bytes) {
  while (!bytes.empty()) {
    page& slot = page_at(offset);
    const std::span rest = std::span{slot.bytes}.subspan(offset % page_size);
    const std::size_t size = std::min(rest.size(), bytes.size());
    std::ranges::copy(bytes.first(size), rest.begin());
    slot.has_changed = true;
    bytes = bytes.subspan(size);
    offset += size;
  }
}

}  // namespace evtrace::inline v1
