#include "writer/files/series.hpp"

#include <evtrace/error.hpp>

#include "writer/files/file_names.hpp"

namespace evtrace::inline v1::collect {

std::string next_in_series(file_store& files, const std::string& series) {
  const std::vector<std::uint32_t> numbers = files.numbers(series);
  return numbered_path(series, numbers.empty() ? 1 : numbers.back() + 1);
}

void keep_newest(file_store& files, const std::string& series, std::uint32_t count,
                 const std::string& spared) {
  const std::vector<std::uint32_t> numbers = files.numbers(series);
  std::size_t left = numbers.size();
  for (const std::uint32_t number : numbers) {
    const std::string path = numbered_path(series, number);
    if (left <= count) return;
    if (path == spared) continue;
    files.remove(path);
    --left;
  }
}

void require_unused(file_store& files, const std::string& path) {
  files.open(path, {.mode = etl::open_mode::resume});
}

void remove_if_shorter(file_store& files, const std::string& path, std::uint64_t size) try {
  std::array<std::byte, 1> last{};
  // With no largest sector, reads are buffered and need no alignment.
  if (files.open(path, {.mode = etl::open_mode::resume})->read(size - 1, last) == 0)
    files.remove(path);
} catch (const error&) {
  return;
}

std::optional<std::string> set_aside_if_crashed(file_store& files, const std::string& path,
                                                const std::string& series) {
  if (!files.tells_of_crash(path)) return std::nullopt;
  require_unused(files, path);
  std::string kept = next_in_series(files, series);
  files.rename(path, kept);
  keep_newest(files, series, crashed_traces_kept);
  return kept;
}

}  // namespace evtrace::inline v1::collect
