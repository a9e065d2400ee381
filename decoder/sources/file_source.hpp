#pragma once

#include "decoder/sources/record_source.hpp"
#include "decoder/windows/survey.hpp"

namespace evtrace::inline v1::decode {

struct opened_trace {
  std::string name;
  descriptor file;
};

/// Gives the traces in an archive, and none if the file is no archive.
using unpacker =
    std::function<std::vector<opened_trace>(const opened_trace&, const etl::damage_handler&)>;

/// Replaces each folder by the traces in it and below it. Throws if it has none.
std::vector<std::string> expand_folders(const std::vector<std::string>& paths);

/// The records of some .etl files, merged by time.
class file_source final : public record_source {
 public:
  /// A path may be a folder. Throws if a file cannot be opened or is no trace.
  file_source(const std::vector<std::string>& paths, const etl::damage_handler& report,
              const unpacker& unpack = {});

  const etl::located_record* next() override { return merger_.next(); }
  [[nodiscard]] bool is_complete() const override { return true; }
  [[nodiscard]] std::vector<const etl::trace_file*> files_out_of_order() const override;
  windows_survey* survey() override;
  [[nodiscard]] std::vector<std::string> warnings() const override;

  /// From here on, it may leave out records of other times that tell nothing about later ones.
  void skip_outside(const etl::time_window& wanted) {
    // A survey's notes go by the records' numbers.
    if (survey() == nullptr) merger_.skip_outside(wanted);
  }

  /// Begins again, and reports no damage a second time.
  void rewind() {
    merger_ = {files_, [](const std::string&) {}};
  }

  [[nodiscard]] const std::vector<etl::trace_file>& files() const { return files_; }
  [[nodiscard]] double progress() const { return merger_.progress(); }

 private:
  std::vector<etl::trace_file> files_;
  etl::record_merger merger_;
  std::optional<windows_survey> survey_;
};

}  // namespace evtrace::inline v1::decode
