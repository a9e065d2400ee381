#pragma once

#include <map>

#include "etl/read/scanner.hpp"

namespace evtrace::inline v1::etl {

/// Finds the records that another file of the same group has already given. Those are equal to
/// the byte, so they meet at one time. Equal records within one file are separate events.
class repeat_finder {
 public:
  /// It is given the records of one time file by file. `more_follow` is true if another stream
  /// stands at that time.
  bool is_repeat(const scanned_record& next, const trace_file& file, std::uint64_t group,
                 bool more_follow) {
    if (std::exchange(time_, next.time) != next.time) seen_.clear();
    if (seen_.empty() && !more_follow) return false;
    key_.assign(as_text(object_bytes(group)));
    key_ += as_text({next.bytes, next.size});
    tally& copies = seen_[key_];
    if (std::exchange(copies.file, &file) != &file) copies.in_file = 0;
    if (++copies.in_file <= copies.given) return true;
    ++copies.given;
    return false;
  }

 private:
  struct tally {
    const trace_file* file = nullptr;
    std::size_t in_file = 0;
    std::size_t given = 0;
  };

  nanoseconds time_ = 0;
  std::map<std::string, tally> seen_;
  std::string key_;
};

}  // namespace evtrace::inline v1::etl
