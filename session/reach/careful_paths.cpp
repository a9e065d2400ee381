#include "session/reach/careful_paths.hpp"

#include <fcntl.h>

#include <climits>
#include <filesystem>

#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr int most_links = 16;

struct folder_walk {
  const descriptor& root;
  const std::string& whole_path;
  links rule;
  missing_folders missing;
  int links_followed = 0;

  descriptor from(const descriptor& start, const std::string& path) {
    descriptor here{
        ::openat((path.starts_with('/') ? root : start).get(), ".", O_PATH | O_CLOEXEC)};
    for (const std::string_view part : split(path, "/")) here = step(here, std::string{part});
    return here;
  }

  descriptor step(const descriptor& here, const std::string& name) {
    const auto open = [&] {
      return descriptor{::openat(here.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)};
    };
    descriptor next = open();
    if (!next && errno == ENOENT && missing == missing_folders::made &&
        (::mkdirat(here.get(), name.c_str(), 0700) == 0 || errno == EEXIST))
      next = open();
    if (!next) fail_with_errno(whole_path, "use the folder");
    const struct stat status = status_of(next, whole_path);
    if (!S_ISLNK(status.st_mode)) return next;
    if (rule == links::refused || status.st_uid != ::geteuid() || ++links_followed > most_links)
      fail("{}: '{}' is a symbolic link of user {}, and is not followed", whole_path, name,
           status.st_uid);
    std::array<char, PATH_MAX> destination{};
    if (::readlinkat(next.get(), "", destination.data(), destination.size() - 1) < 0)
      fail_with_errno(whole_path, "read a link");
    return from(here, destination.data());
  }
};

}  // namespace

descriptor open_folder(const descriptor& root, const std::string& path, links rule,
                       missing_folders missing) {
  return folder_walk{root, path, rule, missing}.from(root, path);
}

}  // namespace evtrace::inline v1::collect
