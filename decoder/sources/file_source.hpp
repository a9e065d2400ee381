#pragma once

#include "decoder/sources/record_source.hpp"

namespace evtrace::inline v1::decode {

/// The records of some .etl files, merged by time.
class file_source final : public record_source {
 public:
  /// Throws if a file cannot be opened or is no trace.
  file_source(const std::vector<std::string>& paths, const etl::damage_handler& report);

  const etl::located_record* next() override { return merger_.next(); }
  [[nodiscard]] bool is_complete() const override { return true; }
  [[nodiscard]] std::vector<const etl::trace_file*> files_out_of_order() const override;
  [[nodiscard]] std::vector<std::string> warnings() const override;

  /// Begins again, and reports no damage a second time.
  void rewind() {
    merger_ = {files_, [](const std::string&) {}};
  }

  [[nodiscard]] const std::vector<etl::trace_file>& files() const { return files_; }
  [[nodiscard]] double progress() const { return merger_.progress(); }

 private:
  std::vector<etl::trace_file> files_;
  etl::record_merger merger_;
};

}  // namespace evtrace::inline v1::decode
