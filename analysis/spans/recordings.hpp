#pragma once

#include <span>

#include "analysis/spans/span.hpp"

namespace evtrace::inline v1::analysis {

/// Tells which files are one recording: those of a rotated series that follow without a gap.
class recordings {
 public:
  explicit recordings(std::span<const etl::trace_file> files);

  [[nodiscard]] thread_id thread_of(const etl::located_record& record) const {
    return {record.file < of_file_.size() ? of_file_[record.file] : 0, record.header.process_id,
            record.header.thread_id};
  }

 private:
  std::vector<std::uint32_t> of_file_;
};

}  // namespace evtrace::inline v1::analysis
