#pragma once

#include <set>
#include <span>

#include "analysis/spans/span.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::analysis {

/// Tells which files are one recording: those of a rotated series that follow without a gap.
class recordings {
 public:
  explicit recordings(std::span<const etl::trace_file> files);

  [[nodiscard]] thread_id thread_of(const etl::located_record& record) const {
    return {record.file < of_file_.size() ? of_file_[record.file] : 0, record.header.process_id,
            record.header.thread_id};
  }

  /// Tells it of a process that writes. Each file names its own.
  void note_process(const etl::located_record& record);

  /// Whether its process went on in a later recording, as after a missing file of a series.
  [[nodiscard]] bool goes_on_after_gap(const thread_id& writer) const {
    return interrupted_.contains({writer.recording, writer.process});
  }

 private:
  struct writing {
    std::uint32_t recording;
    std::int64_t until;  ///< The end of its file.
  };

  recent_map<std::pair<std::int64_t, std::uint32_t>, writing> by_boot_and_process_;
  std::set<thread_id> interrupted_;
  std::vector<std::uint32_t> of_file_;
};

}  // namespace evtrace::inline v1::analysis
