#include "session/control/proc_files.hpp"

#include <fcntl.h>

#include <filesystem>

#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::collect {

std::string proc_file(std::uint32_t process, std::string_view name) try {
  return read_file(fmt::format("/proc/{}/{}", process, name), 256);
} catch (const error&) {
  return {};
}

std::vector<std::uint32_t> status_numbers(std::string_view status, std::string_view key) {
  std::vector<std::uint32_t> numbers;
  const std::size_t start = status.find(fmt::format("\n{}:", key));
  if (start == std::string_view::npos) return numbers;
  status.remove_prefix(start + key.size() + 2);
  for (const std::string_view word : split(status.substr(0, status.find('\n')), " \t"))
    numbers.push_back(static_cast<std::uint32_t>(parse_number(word).value_or(0)));
  return numbers;
}

std::optional<std::uint64_t> number_in_stat(std::string_view stat, stat_field field) {
  // The second field is the name, in brackets, and may hold anything.
  const std::vector<std::string_view> words = split(stat.substr(stat.rfind(')') + 1), " \n");
  const std::size_t index = static_cast<std::size_t>(field) - 3;
  return index < words.size() ? parse_number(words[index]) : std::nullopt;
}

std::uint32_t pid_namespace_of(std::uint32_t process) {
  struct stat status{};
  return ::stat(fmt::format("/proc/{}/ns/pid", process).c_str(), &status) == 0
             ? static_cast<std::uint32_t>(status.st_ino)
             : 0;
}

bool proc_shows_own_namespace() {
  std::error_code missing;
  return std::filesystem::read_symlink("/proc/self", missing) == std::to_string(::getpid());
}

}  // namespace evtrace::inline v1::collect
