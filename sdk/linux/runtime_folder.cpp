#include "sdk/linux/runtime_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace evtrace::inline v1::detail {

void find_runtime_folder(folder_path& path) noexcept {
  const char* const chosen = ::secure_getenv("EVTRACE_DIR");
  if (chosen == nullptr || *chosen == '\0') {
    path.append("/dev/shm/evtrace-").append(::geteuid());
    return;
  }
  std::string_view text = chosen;
  // After "link/" or "link/.", O_NOFOLLOW would follow the link.
  while (text.size() > 1 && (text.ends_with('/') || text.ends_with("/."))) text.remove_suffix(1);
  if (std::array<char, 1000> here{};
      text[0] != '/' && ::getcwd(here.data(), here.size()) != nullptr) {
    path.append(here.data()).append("/");
  }
  path.append(text);
}

opened_folder open_runtime_folder(const folder_path& path) noexcept {
  if (path.overflowed()) {
    errno = ENAMETOOLONG;
    return {.fault = folder_fault::system_error};
  }
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST)
    return {.fault = folder_fault::system_error};
  sys::descriptor folder = sys::open_at(AT_FDCWD, path.c_str(), O_PATH | O_NOFOLLOW);
  struct stat status{};
  if (!folder || ::fstat(folder.get(), &status) != 0) return {.fault = folder_fault::system_error};
  if (S_ISLNK(status.st_mode)) return {.fault = folder_fault::symbolic_link};
  if (!S_ISDIR(status.st_mode)) {
    errno = ENOTDIR;
    return {.fault = folder_fault::system_error};
  }
  if (status.st_uid != ::geteuid()) return {.fault = folder_fault::wrong_owner};
  if ((status.st_mode & 077) != 0) return {.fault = folder_fault::wrong_mode};
  return {.folder = std::move(folder)};
}

mapped_control map_control_file(int folder) noexcept {
  const sys::descriptor file =
      sys::open_at(folder, control_file_name().c_str(), O_RDWR | O_CREAT | O_NOFOLLOW);
  // The filters are backed by whoever starts a session; until then nobody reads them.
  constexpr std::size_t backed = offsetof(control_file, table.filters);
  std::byte* const bytes = file && sys::reserve(file.get(), sizeof(control_file), backed)
                               ? sys::map(sizeof(control_file), sys::on_fork::keep, file.get())
                               : nullptr;
  if (bytes == nullptr) return {.fault = folder_fault::system_error};
  auto* const control = reinterpret_cast<control_file*>(bytes);
  std::uint32_t version = 0;
  const bool ours = control->prefix.version.compare_exchange_strong(version, protocol_version) ||
                    version == protocol_version;
  return {.control = control, .fault = ours ? folder_fault::none : folder_fault::other_version};
}

fixed_text<32> pool_file_name(std::uint64_t session_id) noexcept {
  fixed_text<32> name;
  name.append(session_id, 16).append(".pool");
  return name;
}

}  // namespace evtrace::inline v1::detail
