#include "session/control/other_versions.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "sdk/shm/control_layout.hpp"
#include "session/control/pool.hpp"
#include "session/control/proc_files.hpp"

namespace evtrace::inline v1::collect {

namespace {

constexpr std::size_t max_known = 1 << 16;

/// By process id, their names.
std::map<std::uint32_t, std::string> processes_that_map(const std::string& name, ino_t inode) {
  std::map<std::uint32_t, std::string> found;
  std::error_code gone;
  for (std::filesystem::directory_iterator next{"/proc", gone}; next != end(next);
       next.increment(gone)) {
    const auto process =
        static_cast<std::uint32_t>(parse_number(next->path().filename().string()).value_or(0));
    const std::string maps = process != 0 ? proc_file(process, "maps") : "";
    const auto is_it = [&](std::string_view line) {
      return line.ends_with("/" + name) &&
             line.find(fmt::format(" {} ", inode)) != std::string_view::npos;
    };
    if (maps.find("/" + name + "\n") == std::string::npos ||
        std::ranges::none_of(split(maps, "\n"), is_it))
      continue;
    found[process] = trim(proc_file(process, "comm"));
  }
  return found;
}

/// The prefix of a control file, as plain values.
struct signature {
  std::uint32_t version;
  std::uint32_t program_version;
  std::uint32_t program_id;
  decltype(detail::control_prefix::program_name) program_name;
};
static_assert(sizeof(signature) == sizeof(detail::control_prefix));

}  // namespace

other_version_watch::other_version_watch(std::string runtime_folder, bool covers_running)
    : folder_{std::move(runtime_folder)} {
  look({});
  if (covers_running) known_.clear();
  must_search_ = covers_running;
}

std::vector<std::string> other_version_watch::look(std::span<const std::uint32_t> processes) {
  std::vector<std::string> lines;
  std::error_code gone;
  for (std::filesystem::directory_iterator next{folder_, gone}; next != end(next);
       next.increment(gone)) {
    const std::string name = next->path().filename();
    if (!name.starts_with(detail::control_file_stem) || name == detail::control_file_name().view())
      continue;
    const descriptor file = try_open(next->path(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat status{};
    signature last{};
    if (::fstat(file.get(), &status) != 0 ||
        ::pread(file.get(), &last, sizeof last, 0) != sizeof last || last.version == 0)
      continue;
    // Each program that joins has the file's room reserved, which counts as a change.
    const std::pair changed_at{std::int64_t{status.st_ctim.tv_sec}, status.st_ctim.tv_nsec};
    const bool has_changed = std::exchange(changed_at_[name], changed_at) != changed_at;
    if (!has_changed && !must_search_) continue;

    std::map<std::uint32_t, std::string> programs = processes_that_map(name, status.st_ino);
    if (has_changed && last.program_id != 0)
      programs[last.program_id] = detail::padded_text(last.program_name);
    std::erase_if(programs,
                  [this](const auto& program) { return !known_.insert(program.first).second; });
    const auto add_line = [&](std::string_view who) {
      lines.push_back(
          fmt::format("{} could not be traced: it was built for shared-memory version {}, and this "
                      "evtrace has version {}; rebuild it with this release of evtrace",
                      who, last.version, detail::protocol_version));
    };
    if (has_changed && programs.empty() && processes.empty()) add_line("a program that has ended");
    for (const auto& [process, program] : programs) {
      if (program != "evtrace" &&
          (processes.empty() || std::ranges::count(processes, process) != 0))
        add_line(fmt::format("{} (process {})", program, process));
    }
  }
  must_search_ = false;
  if (known_.size() > max_known) known_.clear();
  return lines;
}

std::vector<foreign_session> sessions_of_other_releases(const std::string& runtime_folder) {
  std::vector<foreign_session> found;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator{runtime_folder, gone}) {
    const std::string path = entry.path();
    if (!path.ends_with(".pool") || !is_pool_of_another_release(path)) continue;
    const bool runs =
        sys::is_byte_locked(try_open(path, O_RDWR).get(), detail::collector_lock_byte);
    found.push_back(
        {runs,
         path + (runs
                     ? ": another release of evtrace runs this trace session; stop it with that one"
                     : ": another release of evtrace has left this dead trace session; recover it "
                       "with that one, or delete the file")});
  }
  return found;
}

}  // namespace evtrace::inline v1::collect
