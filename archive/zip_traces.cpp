#include "archive/zip_traces.hpp"

#ifdef EVTRACE_HAS_ZIP
#include <fcntl.h>
#include <zip.h>

#include <filesystem>

#include "support/fail.hpp"
#include "support/late_library.hpp"

namespace evtrace::inline v1::archive {
namespace {

constexpr late_library libzip{EVTRACE_ZIP, "reading a zip archive"};

using open_zip = std::unique_ptr<zip_t, void (*)(zip_t*)>;

bool is_zip(const decode::opened_trace& whole) {
  std::array<std::byte, 4> start{};
  if (!S_ISREG(status_of(whole.file, whole.name).st_mode)) return false;
  read_at(whole.file, 0, start, whole.name);
  return as_text(start) == "PK\3\4" || as_text(start) == "PK\5\6";
}

open_zip open_archive(const decode::opened_trace& whole) {
  const int copy = ::fcntl(whole.file.get(), F_DUPFD_CLOEXEC, 0);
  int code = 0;
  open_zip archive{EVTRACE_LATE(libzip, zip_fdopen)(copy, 0, &code),
                   EVTRACE_LATE(libzip, zip_discard)};
  if (archive) return archive;
  const descriptor unused{copy};
  zip_error_t cause;
  EVTRACE_LATE(libzip, zip_error_init_with_code)(&cause, code);
  const std::string text = code == ZIP_ER_NOZIP ? "its end is missing or damaged"
                                                : EVTRACE_LATE(libzip, zip_error_strerror)(&cause);
  EVTRACE_LATE(libzip, zip_error_fini)(&cause);
  fail("{}: cannot read this zip archive: {}", whole.name, text);
}

std::vector<zip_stat_t> traces_in(zip_t* archive, const std::string& path) {
  std::vector<zip_stat_t> found;
  std::uint64_t room = most_unpacked_gib << 30;
  zip_stat_t entry;
  for (zip_uint64_t i = 0; EVTRACE_LATE(libzip, zip_stat_index)(archive, i, 0, &entry) == 0; ++i) {
    const std::filesystem::path name = entry.name;
    // macOS adds a hidden file beside each.
    if (!equal_ignoring_case(name.extension().string(), ".etl") ||
        name.filename().string().starts_with("._"))
      continue;
    if (entry.size > room || found.size() == most_traces)
      fail("{}: holds more than {} traces or {} GiB, which is the limit; unpack it yourself", path,
           most_traces, most_unpacked_gib);
    room -= entry.size;
    found.push_back(entry);
  }
  if (found.empty()) fail("{}: this zip archive holds no .etl file", path);
  return found;
}

decode::opened_trace unpack(zip_t* archive, const zip_stat_t& entry, const std::string& name,
                            const etl::damage_handler& report) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed{
      EVTRACE_LATE(libzip, zip_fopen_index)(archive, entry.index, 0),
      EVTRACE_LATE(libzip, zip_fclose)};
  if (!packed) fail("{}: cannot unpack: {}", name, EVTRACE_LATE(libzip, zip_strerror)(archive));
  temporary_file copy = make_temporary_file("unpack " + name);
  std::vector<char> piece(1 << 16);
  for (std::uint64_t done = 0;;) {
    const zip_int64_t result =
        EVTRACE_LATE(libzip, zip_fread)(packed.get(), piece.data(), piece.size());
    const auto size = static_cast<std::size_t>(result);
    if (result < 0 || size > entry.size - done) {
      report(fmt::format("{}: offset {:#x}: cannot unpack any further: {}", name, done,
                         result < 0 ? EVTRACE_LATE(libzip, zip_file_strerror)(packed.get())
                                    : "it is longer than the archive says"));
      break;
    }
    if (size == 0) break;
    // What is no trace is refused before it fills the disk.
    if (done == 0) static_cast<void>(etl::logfile_header{bytes_of({piece.data(), size}), name});
    write_all(copy.open.get(), {piece.data(), size}, copy.name);
    done += size;
  }
  return {name, std::move(copy.open)};
}

}  // namespace

std::vector<decode::opened_trace> unpack_traces(const decode::opened_trace& whole,
                                                const etl::damage_handler& report) {
  std::vector<decode::opened_trace> traces;
  if (!is_zip(whole)) return traces;
  const open_zip archive = open_archive(whole);
  const std::vector<zip_stat_t> entries = traces_in(archive.get(), whole.name);
  for (const zip_stat_t& entry : entries) {
    const std::string name = whole.name + "/" + printable(entry.name);
    if (entry.size == 0 && (!traces.empty() || &entry != &entries.back()))
      report(name + ": it is empty, and is passed over");
    else
      traces.push_back(unpack(archive.get(), entry, name, report));
  }
  return traces;
}

}  // namespace evtrace::inline v1::archive
#else
std::vector<evtrace::decode::opened_trace> evtrace::archive::unpack_traces(
    const decode::opened_trace& /*whole*/, const etl::damage_handler& /*report*/) {
  return {};
}
#endif
