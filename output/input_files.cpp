#include "output/input_files.hpp"

#include <fcntl.h>
#include <sys/xattr.h>

#include <filesystem>

#include "support/fail.hpp"

namespace evtrace::inline v1::output {
namespace {

/// With such a list, the mode no longer tells who may read a file.
constexpr const char* access_list = "system.posix_acl_access";

}  // namespace

input_files::input_files(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    add(path);
    if (std::error_code missing; !std::filesystem::is_directory(path, missing)) continue;
    for (const std::string& inside : files_under(path)) add(inside);
  }
}

void input_files::add(const std::string& name) {
  const bool is_stdin = name == "-";
  struct stat status{};
  // Whoever reads a missing input reports it.
  if ((is_stdin ? ::fstat(STDIN_FILENO, &status) : ::stat(name.c_str(), &status)) != 0) return;
  files_.push_back({name, status.st_dev, status.st_ino});
  const bool has_list = (is_stdin ? ::fgetxattr(STDIN_FILENO, access_list, nullptr, 0)
                                  : ::getxattr(name.c_str(), access_list, nullptr, 0)) > 0;
  const bool group_reads = !has_list && (status.st_mode & S_IRGRP) != 0;
  if (group_reads && (status.st_mode & S_IROTH) != 0) return;
  const bool is_first_private = std::exchange(are_public_, false);
  const bool keeps_group = group_reads && (is_first_private || reading_group_ == status.st_gid);
  reading_group_ = keeps_group ? std::optional{status.st_gid} : std::nullopt;
}

std::optional<std::string> input_files::name_of(const struct stat& file) const {
  for (const named_file& input : files_) {
    if (input.device == file.st_dev && input.inode == file.st_ino) return input.name;
  }
  return std::nullopt;
}

void input_files::set_mode(const descriptor& made, mode_t wanted) const {
  const struct stat status = status_of(made, "the output");
  const bool group_may =
      reading_group_ == status.st_gid && ::fgetxattr(made.get(), access_list, nullptr, 0) <= 0;
  const mode_t allowed = are_public_ ? 0777 : group_may ? 0770 : 0700;
  // Where a file system has no modes this fails, and the file is as it was made: private.
  ::fchmod(made.get(), (wanted & allowed) | (status.st_mode & S_ISGID));
}

void input_files::make_folders(const std::string& path) const {
  std::filesystem::path folder;
  for (const std::filesystem::path& part : std::filesystem::path{path}) {
    folder /= part;
    if (std::error_code missing; exists(folder, missing)) continue;
    if (::mkdir(folder.c_str(), are_public_ ? 0777 : 0700) == 0) {
      if (reading_group_) set_mode(open_file(folder, O_RDONLY | O_DIRECTORY), after_umask(0777));
    } else if (errno != EEXIST) {
      fail_with_errno(path, "create the folder");
    }
  }
  if (!try_open(path, O_PATH | O_DIRECTORY)) fail_with_errno(path, "create the folder");
}

mode_t after_umask(mode_t mode) {
  // The mask can be read only by setting it. Meanwhile other threads get the strictest one.
  const mode_t mask = ::umask(0077);
  ::umask(mask);
  return mode & ~mask;
}

}  // namespace evtrace::inline v1::output
