#include "analysis/spans/recordings.hpp"

#include <map>
#include <numeric>

namespace evtrace::inline v1::analysis {

recordings::recordings(std::span<const etl::trace_file> files) : of_file_(files.size()) {
  std::vector<std::uint32_t> by_start(files.size());
  std::iota(by_start.begin(), by_start.end(), 0U);
  std::ranges::stable_sort(
      by_start, {}, [&](std::uint32_t file) { return files[file].header().back.start_time; });
  // A file of a series starts at the very tick at which the one before it ends.
  std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> by_boot_and_end;
  for (const std::uint32_t file : by_start) {
    const etl::logfile_header& header = files[file].header();
    const auto earlier = by_boot_and_end.extract({header.back.boot_time, header.back.start_time});
    of_file_[file] = earlier ? earlier.mapped() : file;
    if (header.front.end_time > header.back.start_time)
      by_boot_and_end[{header.back.boot_time, header.front.end_time}] = of_file_[file];
  }
}

void recordings::note_process(const etl::located_record& record) {
  if (of_file_.size() < 2) return;
  const etl::logfile_header& header = record.source->header();
  const thread_id writer = thread_of(record);
  const std::pair key{header.back.boot_time, writer.process};
  const writing* const earlier = by_boot_and_process_.find(key);
  if (earlier != nullptr && earlier->recording != writer.recording &&
      earlier->until <= header.back.start_time)
    interrupted_.insert({earlier->recording, writer.process});
  by_boot_and_process_.set(key, {writer.recording, header.front.end_time});
}

}  // namespace evtrace::inline v1::analysis
