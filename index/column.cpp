#include "index/column.hpp"

namespace evtrace::inline v1::indexing {

void block_store::add_block() {
  constexpr std::size_t blocks_in_an_extent = 64;
  const std::size_t in_memory = std::max<std::size_t>(2, (4 << 20) / block_size_);
  const std::size_t count = blocks_.size();
  if (count == 0) memory_ = {in_memory * block_size_, "the index"};
  std::byte* const slot = &memory_.bytes()[count % in_memory * block_size_];
  if (count >= in_memory) {
    // Writing a block costs less than the page faults of filling it in place.
    const std::size_t oldest = count - in_memory;
    if (oldest == 0) file_ = make_temporary_file("hold the index of a large trace");
    write_at(file_.open, oldest * block_size_, {slot, block_size_},
             file_.name + " (the index of a large trace; set TMPDIR to move it)");
    if (oldest % blocks_in_an_extent == 0)
      extents_.emplace_back(blocks_in_an_extent * block_size_, file_.name, file_.open.get(),
                            oldest * block_size_);
    blocks_[oldest] = &extents_.back().bytes()[oldest % blocks_in_an_extent * block_size_];
  }
  blocks_.push_back(slot);
}

}  // namespace evtrace::inline v1::indexing
