#include "session/control/other_versions.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "sdk/shm/control_layout.hpp"
#include "session/control/pool.hpp"

namespace evtrace::inline v1::collect {

namespace {

template <class Visit>
void for_each_signature(const std::string& runtime_folder, Visit visit) {
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator{runtime_folder, gone}) {
    const std::string path = entry.path();
    if (!entry.path().filename().string().starts_with(detail::control_file_stem)) continue;
    const descriptor file = try_open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    std::array<std::uint32_t, 3> words{};
    // Read first: touching a file that its maker has not backed yet could raise SIGBUS.
    if (!file || ::pread(file.get(), &words, sizeof words, 0) != sizeof words || words[1] == 0)
      continue;
    const mapping front{sizeof(detail::control_prefix), path, file.get()};
    visit(*reinterpret_cast<detail::control_prefix*>(front.bytes().data()));
  }
}

}  // namespace

std::vector<std::string> programs_of_other_versions(const std::string& runtime_folder) {
  std::vector<std::string> lines;
  for_each_signature(runtime_folder, [&](const detail::control_prefix& prefix) {
    lines.push_back(fmt::format(
        "{} (process {}) could not be traced: it was built for shared-memory version {}, and this "
        "evtrace has version {}; rebuild it with this release of evtrace",
        prefix.program_name[0] != '\0' ? detail::padded_text(prefix.program_name) : "a program",
        prefix.program_id.load(), prefix.program_version.load(), detail::protocol_version));
  });
  return lines;
}

void forget_ended_programs(const std::string& runtime_folder) {
  for_each_signature(runtime_folder, [](detail::control_prefix& prefix) {
    const auto program = static_cast<pid_t>(prefix.program_id.load());
    if (program != 0 && ::kill(program, 0) != 0 && errno == ESRCH) prefix.program_version = 0;
  });
}

std::vector<std::string> sessions_of_other_releases(const std::string& runtime_folder) {
  std::vector<std::string> lines;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator{runtime_folder, gone}) {
    const std::string path = entry.path();
    if (!path.ends_with(".pool") || !is_pool_of_another_release(path)) continue;
    const bool runs =
        sys::is_byte_locked(try_open(path, O_RDWR).get(), detail::collector_lock_byte);
    lines.push_back(
        path + (runs ? ": another release of evtrace runs this trace session; stop it with that one"
                     : ": another release of evtrace has left this dead trace session; recover it "
                       "with that one, or delete the file"));
  }
  return lines;
}

}  // namespace evtrace::inline v1::collect
