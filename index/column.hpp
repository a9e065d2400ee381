#pragma once

#include <evtrace/detail/prefetch.hpp>
#include <future>

#include "support/files.hpp"

namespace evtrace::inline v1::indexing {

/// Blocks of one size. The newest few MiB are in memory. Older ones go to an unlinked file, which
/// is mapped, so all can still be read and changed.
class block_store {
 public:
  explicit block_store(std::size_t block_size) : block_size_{block_size} {}

  /// It may move an earlier block. Throws if the disk has no room.
  void add_block();
  [[nodiscard]] const std::byte* operator[](std::size_t block) const { return blocks_[block]; }

  std::byte* to_change(std::size_t block) {
    if (block == leaving_) [[unlikely]]
      finish_spilling();
    return blocks_[block];
  }

 private:
  void finish_spilling();

  std::size_t block_size_;
  std::vector<std::byte*> blocks_;
  mapping memory_;
  temporary_file file_;
  std::vector<mapping> extents_;
  std::size_t leaving_ = SIZE_MAX;  ///< The block that another thread is writing to the file.
  std::future<void> spilling_;      ///< It is last, as its end waits for that thread.
};

/// Any number of rows. A reference to one lasts until the next is added.
template <class Row>
  requires std::is_trivially_copyable_v<Row>
class column {
 public:
  /// The caller fills it in. Constructing it there is several times as fast as assigning to it.
  Row& add() {
    if (size_++ % block_rows == 0) [[unlikely]] {
      store_.add_block();
      next_ = &change(size_ - 1);
    }
    // Another core has last read this memory, to write it to the file.
    detail::prefetch_ahead_of(next_);
    return *next_++;
  }

  Row& change(std::size_t row) {
    return reinterpret_cast<Row*>(store_.to_change(row / block_rows))[row % block_rows];
  }

  [[nodiscard]] const Row& operator[](std::size_t row) const {
    return reinterpret_cast<const Row*>(store_[row / block_rows])[row % block_rows];
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The first row for which `is_before` is false, if all that it is true for come first.
  template <class Predicate>
  [[nodiscard]] std::size_t partition_point(Predicate is_before) const {
    std::size_t first = 0;
    for (std::size_t last = size_; first < last;) {
      const std::size_t middle = first + (last - first) / 2;
      is_before((*this)[middle]) ? first = middle + 1 : last = middle;
    }
    return first;
  }

 private:
  static constexpr std::size_t block_rows = 1 << 15;

  block_store store_{block_rows * sizeof(Row)};
  std::size_t size_ = 0;
  Row* next_ = nullptr;
};

}  // namespace evtrace::inline v1::indexing
