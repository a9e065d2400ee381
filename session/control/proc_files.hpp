#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace evtrace::inline v1::collect {

/// A file under /proc/PID. Empty if the process is gone, or the caller may not read it.
std::string proc_file(std::uint32_t process, std::string_view name);

/// The numbers on a line of its `status`, such as "Uid".
std::vector<std::uint32_t> status_numbers(std::string_view status, std::string_view key);

/// The fields of its `stat` that are used here, by their numbers in proc(5).
enum class stat_field : std::uint8_t { flags = 9, start_time = 22, exit_code = 52 };
std::optional<std::uint64_t> number_in_stat(std::string_view stat, stat_field field);

/// The inode number, or 0 if the caller may not inspect the process.
std::uint32_t pid_namespace_of(std::uint32_t process);

/// False where /proc is missing, or is that of another pid namespace.
bool proc_shows_own_namespace();

}  // namespace evtrace::inline v1::collect
