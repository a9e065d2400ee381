#include "decoder/event_stream.hpp"

#include <fmt/format.h>

#include <utility>

namespace evtrace::inline v1::decode {
namespace {

std::vector<etl::trace_file> open_all(const std::vector<std::string>& paths,
                                      const etl::damage_handler& report) {
  std::vector<etl::trace_file> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.emplace_back(path, report);
  return files;
}

}  // namespace

event_stream::event_stream(const std::vector<std::string>& paths, const schema_sources& sources,
                           const diagnostics& tell)
    : tell_{tell},
      files_{open_all(paths, tell.damage)},
      decoder_{sources, tell,
               [this](const etl::located_record& record, std::string_view complaint) {
                 return files_[record.file].describe(record.offset, complaint);
               }},
      merger_{files_, tell.damage} {
  // In a circular trace from Windows, the manifests may be only at the end.
  decoder_.on_first_miss([this] {
    for (const etl::trace_file& file : files_) {
      if (file.header().front.processors == 1 &&
          (file.header().front.mode & etl::logfile_front::circular) == 0)
        continue;
      etl::record_merger ahead{{&file, 1}, [](const std::string&) {}};
      while (const etl::located_record* found = ahead.next()) {
        etl::located_record record = *found;
        // So that it serves only a process that has not written one of its own.
        record.file = SIZE_MAX;
        decoder_.offer(record);
      }
    }
  });
}

const decoded_event* event_stream::next() {
  const etl::located_record* const record = merger_.next();
  if (record == nullptr) [[unlikely]] {
    if (!std::exchange(finished_, true)) {
      decoder_.finish();
      warn_of_gaps();
    }
    return nullptr;
  }
  decoded_event& event = decoder_.decode(*record);
  event.milliseconds_per_cpu_tick = files_[record->file].header().front.timer_resolution / 10'000;
  return &event;
}

void event_stream::warn_of_gaps() const {
  for (const etl::trace_file& file : files_) {
    const etl::logfile_header& header = file.header();
    if (header.is_evtraces() && !file.was_closed()) {
      tell_.warning(file.path() +
                    ": has not been closed: its session still runs, or was killed, and then "
                    "`evtrace recover` adds the rest");
    }
    if (header.front.events_lost != 0 || header.back.buffers_lost != 0) {
      tell_.warning(fmt::format(
          "{}: {} events{} were lost while it was recorded; `evtrace summary` tells where",
          file.path(), header.front.events_lost,
          header.back.buffers_lost != 0 ? fmt::format(" and {} buffers", header.back.buffers_lost)
                                        : ""));
    }
  }
}

}  // namespace evtrace::inline v1::decode
