#pragma once

#include <memory>

#include "output/draft_file.hpp"
#include "output/input_files.hpp"

namespace evtrace::inline v1::output {

enum class if_exists : bool { refuse, replace };

/// What every command writes its results to. The file appears only when it is whole, replaces no
/// trace and no input, and is no more readable than its inputs.
/// "-", a device, a pipe and a path such as /dev/stdout are written as they are.
class output_file {
 public:
  /// Throws before any work is done if the path may not be written. The inputs must outlive it.
  output_file(std::string path, const input_files& inputs, if_exists rule);

  void write(std::string_view bytes) const;

  /// Waits until the disk has all that was written.
  void sync() const;

  /// Until this is called, an earlier file at the path stays as it is.
  void publish();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_stream() const { return !draft_; }

  /// For a format that is not written from front to back. Throws if this is a stream.
  [[nodiscard]] const descriptor& seekable() const;

 private:
  [[nodiscard]] const descriptor& file() const { return draft_ ? draft_->file() : stream_; }
  void refuse_evidence(const struct stat& earlier) const;

  std::string name_;
  const input_files& inputs_;
  if_exists rule_;
  descriptor stream_;
  std::unique_ptr<draft_file> draft_;
};

/// Leaves a file alone that holds this text already, so that a build does not redo its dependents.
void write_if_changed(const std::string& path, std::string_view text, const input_files& inputs);

}  // namespace evtrace::inline v1::output
