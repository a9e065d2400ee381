#pragma once

#include <map>

#include "etl/read/record.hpp"
#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::etl {

/// Finds the records that another file of the same session has already given. Those are equal to
/// the byte, so they meet at one time. Equal records within one file are separate events.
class repeat_finder {
 public:
  /// It is given the records of one time file by file. `more_follow` is true if another stream
  /// stands at that time.
  bool is_repeat(const record& next, const trace_file& file, logfile_header::moment time,
                 bool more_follow) {
    if (time != time_) seen_.clear();
    time_ = time;
    if (seen_.empty() && !more_follow) return false;
    key_.assign(as_text(object_bytes(file.header().session_hash)));
    for (const byte_view part :
         {object_bytes(next.group), object_bytes(next.header), next.items, next.payload})
      key_ += as_text(part);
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

  logfile_header::moment time_;
  std::map<std::string, tally> seen_;
  std::string key_;
};

}  // namespace evtrace::inline v1::etl
