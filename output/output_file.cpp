#include "output/output_file.hpp"

#include <fcntl.h>

#include "etl/format/logfile_header.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::output {
namespace {

namespace fs = std::filesystem;

/// The caller's own descriptor that the path stands for, as /dev/fd/3 does.
std::optional<int> descriptor_named(const fs::path& path) {
  const std::optional<std::uint64_t> number = parse_number(path.filename().string());
  std::error_code missing;
  if (!number || !fs::equivalent(path.parent_path(), "/proc/self/fd", missing)) return std::nullopt;
  return static_cast<int>(*number);
}

/// A link stays, and what it leads to is written. The kernel has found that the chain ends.
fs::path end_of_links(fs::path path) {
  for (std::error_code no_link; !descriptor_named(path);) {
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// A zip archive counts as one, since evtrace reads traces from it and writes none.
bool holds_a_trace(const std::string& path) {
  return etl::read_logfile_header(path) || as_text(mapping{path}.bytes()).starts_with("PK\3\4");
}

[[noreturn]] void refuse_to_replace(const std::string& path) {
  fail("{}: it exists; add --overwrite to replace it", path);
}

descriptor copy_of(int number, const std::string& name) {
  descriptor copy{::fcntl(number, F_DUPFD_CLOEXEC, 0)};
  if (!copy) fail_with_errno(name, "write");
  return copy;
}

}  // namespace

output_file::output_file(std::string path, const input_files& inputs, if_exists rule)
    : name_{std::move(path)}, inputs_{inputs}, rule_{rule} {
  if (name_ == "-") {
    name_ = "standard output";
    stream_ = copy_of(STDOUT_FILENO, name_);
    return;
  }
  struct stat earlier{};
  const bool exists = ::stat(name_.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) fail_with_errno(name_, "create it");
  if (exists) refuse_evidence(earlier);
  const fs::path place = end_of_links(name_);
  if (const std::optional<int> number = descriptor_named(place)) {
    stream_ = copy_of(*number, name_);
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    stream_ = open_file(name_, O_WRONLY);
  } else if (exists) {
    if (rule_ == if_exists::refuse) refuse_to_replace(name_);
    if (::access(name_.c_str(), W_OK) != 0) fail_with_errno(name_, "replace it");
    draft_ = std::make_unique<draft_file>(place, 0600);
    // The new file is open to nobody who could not read the earlier one.
    const bool keeps_group = ::fchown(file().get(), static_cast<uid_t>(-1), earlier.st_gid) == 0 ||
                             (earlier.st_mode & S_IROTH) != 0;
    inputs_.set_mode(file(), earlier.st_mode & (keeps_group ? 0777U : 0700U));
  } else {
    draft_ = std::make_unique<draft_file>(place, inputs_.are_public() ? 0666 : 0600);
    if (!inputs_.are_public()) inputs_.set_mode(file(), after_umask(0666));
  }
}

void output_file::refuse_evidence(const struct stat& earlier) const {
  if (!S_ISREG(earlier.st_mode)) return;
  if (const std::optional<std::string> input = inputs_.name_of(earlier))
    fail("{}: is the input {}; choose another output", name_, *input);
  if (earlier.st_size != 0 && holds_a_trace(name_))
    fail("{}: holds a trace, which no output replaces; choose another name", name_);
}

void output_file::write(std::string_view bytes) const { write_all(file().get(), bytes, name_); }

void output_file::sync() const {
  if (draft_ && ::fsync(file().get()) != 0) fail_with_errno(name_, "write");
}

void output_file::publish() {
  if (!draft_ || draft_->put_in_place()) return;
  if (rule_ == if_exists::refuse) refuse_to_replace(name_);
  // The work may have been long, so the file may be another by now.
  if (struct stat earlier{}; ::stat(name_.c_str(), &earlier) == 0) refuse_evidence(earlier);
  sync();  // Or a crash of the machine could cost both files.
  draft_->put_over_earlier_file();
}

const descriptor& output_file::seekable() const {
  if (!draft_) fail("{}: this format needs a regular file", name_);
  return file();
}

void write_if_changed(const std::string& path, std::string_view text, const input_files& inputs) {
  output_file file{path, inputs, if_exists::replace};
  if (std::error_code missing;
      path != "-" && fs::is_regular_file(path, missing) && as_text(mapping{path}.bytes()) == text)
    return;
  file.write(text);
  file.publish();
}

}  // namespace evtrace::inline v1::output
