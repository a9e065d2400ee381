#pragma once

#include <evtrace/session.hpp>
#include <optional>

#include "session/control/collector_area.hpp"
#include "support/files.hpp"
#include "writer/files/file_names.hpp"

namespace evtrace::inline v1::collect {

/// Unless their number is given, the buffers hold up to so much, and there are at least so many.
inline constexpr std::uint64_t usual_pool_size = 16 << 20;
inline constexpr std::uint64_t fewest_usual_buffers = 4;

/// Whether the file is a pool that another release of evtrace has made.
bool is_pool_of_another_release(const std::string& path);

/// A session's shared memory, as its collector or a tool holds it.
class pool {
 public:
  /// Makes the pool and takes the collector's lock. With no folder it lives in anonymous memory.
  pool(const std::string& folder, std::uint64_t id, session_description description);

  /// Borrows a mapping that a writer holds.
  explicit pool(const detail::pool_view& mapped) : view_{mapped} {}

  /// Empty if the file is gone, or is no pool of this release.
  static std::optional<pool> open(const std::string& folder, std::uint64_t id);

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const detail::pool_view& view() const { return view_; }
  [[nodiscard]] detail::pool_header& header() const { return view_.header(); }
  [[nodiscard]] collector_area& area() const;
  [[nodiscard]] const session_description& description() const { return area().description; }
  /// Memory in a file beside the pool's, where a ring outlives its collector. It is empty unless
  /// that leaves a quarter of the folder's free space.
  [[nodiscard]] mapping make_ring_file(std::uint64_t size) const;
  /// It is empty if there is none.
  [[nodiscard]] mapping open_ring_file() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string path() const;
  [[nodiscard]] session_report report() const;

  /// Keeps the first failure, for report().
  void record_failure(std::string_view text) const;

  /// Adds a warning for `query` and `stop`, unless it is there or has no room. Any thread may.
  void note(std::string_view line) const { add_note(line); }
  /// The same, for a program whose events cannot be counted.
  void note_unreached(std::string_view line) const;
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The first of those.
  [[nodiscard]] std::optional<std::string> unreached_note() const;
  /// Of the last checkpoint, or of the one to be made next.
  [[nodiscard]] std::span<chunk_progress> progress_at(std::uint64_t checkpoint_number) const;

  /// Whether another holds the lock on this byte. Always, once the pool is given to this process.
  [[nodiscard]] bool is_locked(std::int64_t byte) const;
  /// Only where the pool's locks show it.
  [[nodiscard]] bool writer_has_ended(std::uint32_t token) const;
  [[nodiscard]] bool is_deleted() const;
  [[nodiscard]] bool try_lock(std::int64_t byte) const;

  /// For a session that records its own process, whose writers unmap the pool when all are done.
  void give_up_mapping();

  /// Deletes its files. `chunks_are_idle` also returns nearly all of its memory, which idle threads
  /// may map for good. What remains is the header, the seats in use and the area.
  void remove(bool chunks_are_idle) const;

 private:
  pool() = default;
  /// Returns where the line begins.
  std::size_t add_note(std::string_view line) const;
  void create_file(const std::string& folder, session_description& description);
  [[nodiscard]] std::string ring_path() const { return file_path_ + "-ring"; }

  std::uint64_t id_ = 0;
  std::string file_path_;
  descriptor file_;
  descriptor lock_holder_;  ///< Where a mapping cannot hold it.
  mapping memory_;
  detail::pool_view view_;
};

/// The file that the session writes now, or wrote last.
inline std::string current_file(const pool& shared) {
  return numbered_path(shared.path(), shared.area().status.file_number);
}

}  // namespace evtrace::inline v1::collect
