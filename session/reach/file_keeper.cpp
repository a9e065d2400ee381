#include "session/reach/file_keeper.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "etl/format/logfile_header.hpp"
#include "session/reach/careful_paths.hpp"
#include "session/reach/file_requests.hpp"
#include "support/fail.hpp"
#include "writer/files/file_names.hpp"
#include "writer/files/file_store.hpp"

namespace evtrace::inline v1::collect {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_open_files = 16;
constexpr std::size_t largest_read = 64 << 20;

/// A path that leads into the open folder, whatever becomes of the names above it.
std::string path_in(const descriptor& folder, const fs::path& file) {
  return fmt::format("/proc/self/fd/{}/{}", folder.get(), file.filename().string());
}

file_facts examine(const descriptor& folder, const std::string& path) {
  const descriptor file = try_open(path_in(folder, path), O_PATH | O_NOFOLLOW);
  file_facts facts{.path = path,
                   .exists = static_cast<bool>(file),
                   .numbers_in = [&folder](const std::string& series) {
                     return existing_numbers(path_in(folder, series));
                   }};
  if (!file) return facts;
  const struct stat status = status_of(file, path);
  if (!S_ISREG(status.st_mode) || status.st_uid != ::geteuid()) return facts;
  const std::string same_file = fmt::format("/proc/self/fd/{}", file.get());
  facts.tells_of_crash = own_files().tells_of_crash(same_file);
  const std::optional<etl::logfile_header> header = etl::read_logfile_header(same_file);
  facts.holds_no_event = status.st_size <= (header ? header->front.buffer_size : 0);
  return facts;
}

}  // namespace

std::string file_keeper::on_path(const message& request) {
  const auto what = value_in<file_request>(request, 0);
  const fs::path path = request.at(1);
  rules_.check_name(path);
  const descriptor folder = open_folder(
      open_file("/", O_PATH), path.parent_path(), links::own_followed,
      what == file_request::make_folder ? missing_folders::made : missing_folders::refused);
  const file_facts file = examine(folder, path);
  if (what == file_request::numbers) {
    const std::vector<std::uint32_t> numbers = file.numbers_in(path);
    return std::string{as_text(std::as_bytes(std::span{numbers}))};
  }
  if (what == file_request::remove) {
    rules_.check_remove(file);
    own_files().remove(path_in(folder, path));
  }
  if (what == file_request::rename) {
    if (fs::path{request.at(2)}.parent_path() != path.parent_path())
      fail("{}: is not in the folder of {}", request[2], path.string());
    rules_.check_rename(file, examine(folder, request[2]));
    own_files().rename(path_in(folder, path), path_in(folder, request[2]));
  }
  if (what == file_request::tells_of_crash) return file.tells_of_crash ? "yes" : "";
  if (what != file_request::open) return {};
  return open(file,
              {value_in<etl::open_mode>(request, 2), rules_.settings().write_through,
               value_in<std::size_t>(request, 3)},
              folder);
}

std::string file_keeper::open(const file_facts& file, etl::open_request how,
                              const descriptor& folder) {
  if (open_.size() >= most_open_files || open_.contains(file.path))
    fail("{}: another trace session is writing this file", file.path);
  const file_rules::access access = rules_.check_open(file, how.mode);
  // One that has come to be since it was examined is not to be emptied.
  if (how.mode == etl::open_mode::overwrite && !file.exists) how.mode = etl::open_mode::create;
  auto opened =
      std::make_unique<etl::direct_file>(file.path, how, open_file(path_in(folder, "."), O_PATH));
  if (how.mode != etl::open_mode::resume) rules_.note_made(file.path);
  const opened_file answer{opened->sector(), opened->is_direct() ? 1U : 0U};
  open_.emplace(file.path, open_trace{std::move(opened), access});
  return std::string{field_of(answer)};
}

std::string file_keeper::on_open_file(const message& request) {
  const auto what = value_in<file_request>(request, 0);
  const auto& [opened, access] = open_.at(request.at(1));
  etl::direct_file& file = *opened;
  const auto offset = value_in<std::uint64_t>(request, 2);
  if (what == file_request::write || what == file_request::truncate) {
    if (!access.is_own) fail("{}: is not a file that this trace session made", file.path());
    if (offset > access.max_size || request.at(3).size() > access.max_size - offset)
      fail("{}: cannot write: it would grow beyond the session's size limit", file.path());
  }
  if (what == file_request::write) {
    const mapping aligned{request[3].size(), file.path()};
    etl::put(aligned.bytes().data(), bytes_of(request[3]));
    file.write(offset, aligned.bytes());
  }
  if (what == file_request::read) {
    const mapping aligned{std::min(value_in<std::size_t>(request, 3), largest_read), file.path()};
    const byte_view bytes = aligned.bytes().first(file.read(offset, aligned.bytes()));
    // Of an earlier file the envoy learns only how long it is.
    return access.is_own ? std::string{as_text(bytes)} : std::string(bytes.size(), '\0');
  }
  if (what == file_request::truncate) file.truncate(offset);
  if (what == file_request::keep) file.keep();
  if (what == file_request::close) open_.erase(request[1]);
  return {};
}

void file_keeper::serve(const channel& envoy, std::atomic<std::uint64_t>& progress) {
  while (const std::optional<message> request = envoy.receive()) {
    std::string failure;
    std::string result;
    try {
      result = value_in<file_request>(*request, 0) <= file_request::open ? on_path(*request)
                                                                         : on_open_file(*request);
    } catch (const std::exception& cause) {
      failure = cause.what();
    }
    ++progress;
    if (!envoy.send({failure, result})) break;
  }
  open_.clear();
}

}  // namespace evtrace::inline v1::collect
