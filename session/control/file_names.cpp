#include "session/control/file_names.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace evtrace::inline v1::collect {
namespace {

namespace fs = std::filesystem;

/// What stands before and after the number in the name of a rotated file.
struct name_pattern {
  explicit name_pattern(const fs::path& path) {
    const std::string name = path.filename().string();
    const std::size_t mark = name.find("%d");
    padded = mark == std::string::npos;
    before = padded ? path.stem().string() + "_" : name.substr(0, mark);
    after = padded ? path.extension().string() : name.substr(mark + 2);
  }

  [[nodiscard]] std::string name(std::uint64_t number) const {
    return fmt::format("{}{:0{}}{}", before, number, padded ? 6 : 1, after);
  }

  [[nodiscard]] bool matches(const std::string& candidate) const {
    if (candidate.size() <= before.size() + after.size()) return false;
    const auto number = parse_number(
        candidate.substr(before.size(), candidate.size() - before.size() - after.size()));
    return number && name(*number) == candidate;
  }

  std::string before;
  std::string after;
  bool padded;
};

}  // namespace

std::string numbered_path(const std::string& path, std::uint32_t number) {
  return number == 0 ? path
                     : fs::path{path}.replace_filename(name_pattern{path}.name(number)).string();
}

std::vector<std::string> numbered_files(const std::string& path) {
  const name_pattern pattern{path};
  std::vector<std::string> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry :
       fs::directory_iterator{fs::path{path}.parent_path(), unreadable}) {
    if (pattern.matches(entry.path().filename().string())) found.push_back(entry.path().string());
  }
  return found;
}

std::string current_file(const pool& shared) {
  return numbered_path(shared.path(), shared.area().status.file_number);
}

}  // namespace evtrace::inline v1::collect
