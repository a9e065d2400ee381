#pragma once

#include <map>
#include <memory>

#include "session/control/pool.hpp"
#include "session/drain/chunk_reader.hpp"
#include "session/drain/writer_fence.hpp"

namespace evtrace::inline v1::collect {

/// What the collector knows of one chunk.
struct tracked_chunk {
  std::uint32_t index = 0;
  detail::chunk_claim claim{};
  std::uint64_t published = 0;
  chunk_reader reader{};
  bool idle = false;      ///< Nothing was published between the last two scans.
  bool revoked = false;   ///< Its lease is gone, but its writer may not know yet.
  bool fenced = false;    ///< Since then, a write that is under way shows in its seat.
  bool finished = false;  ///< Nobody will write to it again.
  bool retired = false;   ///< Read to its end; freed once the file has its events.

  [[nodiscard]] std::uint32_t ticket() const { return claim.ticket; }
  [[nodiscard]] std::size_t seat() const { return claim.seat % detail::seat_count; }
};

/// Follows each chunk from its claim back to the free list, without ever waiting on a writer.
class chunk_table {
 public:
  /// Skips the events that the pool's last checkpoint covers.
  explicit chunk_table(const pool& shared);
  chunk_table(const pool& shared, std::function<void()> fence);

  /// The chunks in use, by seat and then in the order in which they were claimed.
  std::span<tracked_chunk* const> scan();

  void retire(tracked_chunk& chunk);
  [[nodiscard]] std::vector<chunk_progress> progress() const;
  std::vector<std::uint32_t> take_retired() {
    retired_room_ = 0;
    return std::exchange(retired_, {});
  }

  /// May be called from another thread, as it touches only the pool.
  static void free_chunks(const detail::pool_view& pool, std::span<const std::uint32_t> indices);

  [[nodiscard]] bool running_out() const {
    return free_blocks_ <= pool_.view().settings.block_count / 4;
  }
  [[nodiscard]] bool has_many_retired() const {
    return !retired_.empty() && retired_room_ >= pool_.view().room() / 8;
  }
  [[nodiscard]] bool should_free() const {
    return has_many_retired() || (!retired_.empty() && running_out());
  }

  /// Takes chunks back from idle threads if they hold most of the pool.
  void revoke_idle();

  /// Makes the next scan finish the chunks, and free the seats, of processes that have ended.
  void find_dead_writers();

  /// Turns writers away, and waits a while for those inside a write. Returns how many remain.
  std::uint64_t close();

 private:
  [[nodiscard]] std::span<detail::seat> seats() const { return pool_.view().seats_in_use(); }
  void update(std::uint32_t index, detail::chunk_claim claim, bool fenced);
  [[nodiscard]] bool try_join_parts(std::uint32_t block, detail::chunk_claim splitting) const;

  const pool& pool_;
  writer_fence fence_;
  std::vector<std::unique_ptr<tracked_chunk>> chunks_;  ///< By index. Null until its first use.
  std::map<std::uint32_t, chunk_progress> recovered_progress_;  ///< Until the first scan.
  std::vector<tracked_chunk*> claimed_;
  std::vector<tracked_chunk*> in_use_;
  std::vector<std::uint32_t> retired_;
  std::vector<std::size_t> dead_seats_;  ///< Sorted.
  std::size_t retired_room_ = 0;
  std::size_t free_blocks_ = 0;
};

}  // namespace evtrace::inline v1::collect
