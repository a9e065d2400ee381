#include "session/control/other_versions.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "sdk/shm/control_layout.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::collect {

namespace {

template <class Visit>
void for_each_stranger(const std::string& runtime_folder, Visit visit) {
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

std::vector<std::string> stranger_warnings(const std::string& runtime_folder) {
  std::vector<std::string> lines;
  for_each_stranger(runtime_folder, [&](const detail::control_prefix& prefix) {
    lines.push_back(fmt::format(
        "process {} could not be traced: it was built for shared-memory version {}, and this "
        "evtrace has version {}",
        prefix.stranger_process.load(), prefix.stranger_version.load(), detail::protocol_version));
  });
  return lines;
}

void forget_ended_strangers(const std::string& runtime_folder) {
  for_each_stranger(runtime_folder, [](detail::control_prefix& prefix) {
    const auto stranger = static_cast<pid_t>(prefix.stranger_process.load());
    if (stranger != 0 && ::kill(stranger, 0) != 0 && errno == ESRCH) prefix.stranger_version = 0;
  });
}

}  // namespace evtrace::inline v1::collect
