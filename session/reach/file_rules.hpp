#pragma once

#include <map>
#include <mutex>

#include "session/control/collector_area.hpp"
#include "session/ring/trigger.hpp"

namespace evtrace::inline v1::collect {

/// What a session was told about its files by the user who started it.
struct file_orders {
  std::string output{};  ///< Absolute, or empty.
  session_settings settings{};
  snapshot_policy snapshots{};
  /// Not 0 for a recovery, which may add what buffers of this size hold, whatever the limit.
  std::uint64_t recovered_pool_size = 0;
};

/// A file that an envoy has named, as its keeper finds it.
struct file_facts {
  std::string path;
  bool exists = false;
  bool holds_no_event = false;  ///< It is the keeper's, and empty or only the header of a trace.
  bool tells_of_crash = false;
  /// The numbers of the files that a series has in the same folder, from the lowest.
  std::function<std::vector<std::uint32_t>(const std::string& series)> numbers_in;
};

/// Decides what an envoy may do to which file. Each check throws if the answer is no.
class file_rules {
 public:
  /// What may be done with an open file.
  struct access {
    bool is_own = false;  ///< If not, it is only locked and measured.
    std::uint64_t max_size = 0;
  };

  /// `first_own_file` is that of the collector's area, where a recovery finds it again.
  file_rules(file_orders orders, std::atomic<std::uint32_t>& first_own_file);

  /// One more file, in place of the last that was allowed. Any thread may call it.
  void allow(const std::string& path, bool overwrite);

  void check_name(const std::string& path) const { std::ignore = place_of(path); }
  [[nodiscard]] access check_open(const file_facts& file, etl::open_mode mode);
  void note_made(const std::string& path);
  void check_remove(const file_facts& file) const;
  void check_rename(const file_facts& from, const file_facts& to);

  [[nodiscard]] const session_settings& settings() const { return orders_.settings; }

 private:
  enum class role : std::uint8_t { output, crashed, unfinished, snapshot, requested };

  struct place {
    role kind;
    std::string series{};      ///< Empty for a file that is in none.
    std::uint32_t number = 0;  ///< 0 for the name of the series itself.
    std::uint32_t kept = 0;    ///< How many files the series keeps; 0 for all.
    bool may_overwrite = false;
  };

  [[nodiscard]] place place_of(const std::string& path) const;
  [[nodiscard]] bool is_own_output(const place& where) const;
  [[nodiscard]] std::uint64_t max_size() const;
  void check_room_in_series(const file_facts& file, const place& where);

  file_orders orders_;
  std::atomic<std::uint32_t>& first_own_file_;
  std::string last_made_;
  std::map<std::string, std::size_t> files_at_first_;  ///< By series.
  mutable std::mutex mutex_;                           ///< Of the next two.
  std::string requested_;
  bool overwrites_requested_ = false;
};

}  // namespace evtrace::inline v1::collect
