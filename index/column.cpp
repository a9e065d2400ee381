#include "index/column.hpp"

#include "support/pipeline.hpp"

namespace evtrace::inline v1::indexing {

void block_store::add_block() {
  const std::size_t in_memory = std::max<std::size_t>(3, (4 << 20) / block_size_);
  if (blocks_.empty()) memory_ = {in_memory * block_size_, "the index"};
  finish_spilling();
  blocks_.push_back(&memory_.bytes()[blocks_.size() % in_memory * block_size_]);
  if (blocks_.size() < in_memory) return;
  // The oldest makes room for the next. Writing it costs less than the page faults of a mapping.
  leaving_ = blocks_.size() - in_memory;
  if (leaving_ == 0) file_ = make_temporary_file("hold the index of a large trace");
  spilling_ = std::async(
      usable_cores() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
      [this, offset = leaving_ * block_size_, bytes = blocks_[leaving_]] {
        const std::string name =
            file_.name + " (the index of a large trace; set TMPDIR to move it)";
        // A larger write takes huge pages, which a virtual machine may first have to get from its
        // host.
        constexpr std::size_t piece = 64 << 10;
        for (std::size_t at = 0; at < block_size_; at += piece)
          write_at(file_.open, offset + at, {bytes + at, std::min(piece, block_size_ - at)}, name);
      });
}

void block_store::finish_spilling() {
  constexpr std::size_t blocks_in_an_extent = 64;
  if (!spilling_.valid()) return;
  spilling_.get();
  if (leaving_ % blocks_in_an_extent == 0)
    extents_.emplace_back(blocks_in_an_extent * block_size_, file_.name, file_.open.get(),
                          leaving_ * block_size_);
  blocks_[leaving_] = &extents_.back().bytes()[leaving_ % blocks_in_an_extent * block_size_];
  leaving_ = SIZE_MAX;
}

}  // namespace evtrace::inline v1::indexing
