#include "writer/files/file_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"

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

  [[nodiscard]] std::uint32_t number_in(const std::string& candidate) const {
    if (candidate.size() <= before.size() + after.size()) return 0;
    const auto number = parse_number(
        candidate.substr(before.size(), candidate.size() - before.size() - after.size()));
    return number && *number <= INT32_MAX && name(*number) == candidate
               ? static_cast<std::uint32_t>(*number)
               : 0;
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

std::uint32_t number_in_series(const std::string& path, const std::string& candidate) {
  const std::uint32_t number = name_pattern{path}.number_in(fs::path{candidate}.filename());
  return numbered_path(path, number) == candidate ? number : 0;
}

std::vector<std::uint32_t> existing_numbers(const std::string& path) {
  const name_pattern pattern{path};
  std::vector<std::uint32_t> found;
  std::error_code unreadable;
  for (const fs::directory_entry& entry :
       fs::directory_iterator{fs::path{path}.parent_path(), unreadable}) {
    if (const std::uint32_t number = pattern.number_in(entry.path().filename()))
      found.push_back(number);
  }
  std::ranges::sort(found);
  return found;
}

std::string crashed_series(const std::string& path) {
  return fs::path{path}.replace_extension(".crashed" + fs::path{path}.extension().string());
}

}  // namespace evtrace::inline v1::collect
