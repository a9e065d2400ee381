#include "export/files/new_file.hpp"

#include <fcntl.h>

#include <filesystem>
#include <random>

#include "support/fail.hpp"

namespace evtrace::inline v1::exports {
namespace {

[[noreturn]] void refuse_to_replace(const std::string& path) {
  fail("{}: it exists; add --overwrite to replace it", path);
}

}  // namespace

new_file::new_file(std::string path, bool overwrite)
    : path_{std::move(path)}, overwrite_{overwrite} {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (path_ == "-" || fs::equivalent(path_, "/dev/stdout", ignored)) return;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = open_file(path_, O_WRONLY);
    return;
  }
  if (fs::exists(status) && !overwrite_) refuse_to_replace(path_);
  if (fs::exists(status)) path_ = fs::canonical(path_);
  const std::string hidden = fs::path{path_}.replace_filename(
      fmt::format(".evtrace-{:08x}.partial", std::random_device{}()));
  file_ = try_open(hidden, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (!file_) fail_with_errno(path_, "create it");
  hidden_ = hidden;
  if (fs::exists(status)) fs::permissions(hidden_, status.permissions(), ignored);
}

new_file::~new_file() {
  if (!hidden_.empty()) ::unlink(hidden_.c_str());
}

void new_file::write(std::string_view bytes) const {
  write_all(file_ ? file_.get() : STDOUT_FILENO, bytes, path_);
}

const std::string& new_file::hidden_path() const {
  if (hidden_.empty()) fail("{}: this format needs a regular file", path_);
  return hidden_;
}

void new_file::publish() {
  if (hidden_.empty()) return;
  if (::fsync(file_.get()) != 0) fail_with_errno(path_, "write");
  // Not every file system has links, or can rename without replacing.
  if (!overwrite_ && !try_open(path_, O_WRONLY | O_CREAT | O_EXCL))
    errno == EEXIST ? refuse_to_replace(path_) : fail_with_errno(path_, "create it");
  if (std::rename(hidden_.c_str(), path_.c_str()) != 0) fail_with_errno(path_, "create it");
  hidden_.clear();
}

}  // namespace evtrace::inline v1::exports
