#pragma once

#include "decoder/state/learner.hpp"

namespace evtrace::inline v1::decode {

/// The events of some .etl files, merged by time.
class event_stream {
 public:
  /// Throws if a file cannot be opened or is no trace, or a source of schemas cannot be read.
  event_stream(const std::vector<std::string>& paths, const schema_sources& sources,
               const diagnostics& tell);

  /// Null at the end, by when the closing warnings have been given.
  const decoded_event* next();

  [[nodiscard]] const std::vector<etl::trace_file>& files() const { return files_; }
  [[nodiscard]] const manifest_store& manifests() const { return decoder_.manifests(); }
  [[nodiscard]] double progress() const { return merger_.progress(); }

 private:
  void warn_of_gaps() const;

  diagnostics tell_;
  std::vector<etl::trace_file> files_;
  event_decoder decoder_;
  etl::record_merger merger_;
  bool finished_ = false;
};

}  // namespace evtrace::inline v1::decode
