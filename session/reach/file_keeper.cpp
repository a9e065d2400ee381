#include "session/reach/file_keeper.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "session/control/file_names.hpp"
#include "session/files/file_store.hpp"
#include "session/reach/careful_paths.hpp"
#include "session/reach/file_requests.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_open_files = 16;
constexpr std::size_t largest_read = 64 << 20;

}  // namespace

file_keeper::file_keeper(std::string output, bool rotates, snapshot_policy snapshots)
    : output_{std::move(output)}, rotates_{rotates}, snapshots_{std::move(snapshots)} {}

void file_keeper::allow(const std::string& path) {
  const std::scoped_lock lock{mutex_};
  one_more_ = path;
}

file_keeper::grant file_keeper::grant_for(const std::string& path) {
  const std::scoped_lock lock{mutex_};
  if (path.empty()) return grant::none;
  if (path == one_more_ || path == output_ || (rotates_ && number_in_series(output_, path) != 0) ||
      (!snapshots_.triggers.empty() && path == snapshots_.unfinished_path()))
    return grant::whole;
  const auto is_in = [&](const std::string& series) {
    return path == series || number_in_series(series, path) != 0;
  };
  const bool is_snapshot = std::ranges::any_of(snapshots_.triggers, [&](const trigger& next) {
    return is_in(snapshots_.series(next.kind));
  });
  return is_snapshot || (!output_.empty() && is_in(crashed_series(output_))) ? grant::history
                                                                             : grant::none;
}

file_keeper::grant file_keeper::require_allowed(const std::string& path) {
  const grant given = grant_for(path);
  if (given == grant::none) fail("{}: is not among the files of the trace session", path);
  return given;
}

std::string file_keeper::on_path(const message& request) {
  const auto what = value_in<file_request>(request, 0);
  const fs::path path = request.at(1);
  const grant given = require_allowed(path);
  descriptor folder = open_folder(
      open_file("/", O_PATH), path.parent_path(), links::own_followed,
      what == file_request::make_folder ? missing_folders::made : missing_folders::refused);
  const auto in_folder = [&](const fs::path& file) {
    return fmt::format("/proc/self/fd/{}/{}", folder.get(), file.filename().string());
  };
  if (what == file_request::numbers) {
    const std::vector<std::uint32_t> numbers = existing_numbers(in_folder(path));
    return std::string{as_text(std::as_bytes(std::span{numbers}))};
  }
  if (what == file_request::remove) own_files().remove(in_folder(path));
  if (what == file_request::rename) {
    require_allowed(request.at(2));
    if (fs::path{request[2]}.parent_path() != path.parent_path())
      fail("{}: is not in the folder of {}", request[2], path.string());
    own_files().rename(in_folder(path), in_folder(request.at(2)));
  }
  if (what == file_request::tells_of_crash) {
    const descriptor file = try_open(in_folder(path), O_PATH | O_NOFOLLOW);
    const bool is_own = file && S_ISREG(status_of(file, path).st_mode) &&
                        status_of(file, path).st_uid == ::geteuid();
    return is_own && own_files().tells_of_crash(fmt::format("/proc/self/fd/{}", file.get())) ? "yes"
                                                                                             : "";
  }
  if (what != file_request::open) return {};
  if (open_.size() >= most_open_files || open_.contains(path))
    fail("{}: another trace session is writing this file", path.string());
  auto how = value_in<etl::open_request>(request, 2);
  if (given == grant::history) how.mode = etl::open_mode::create;
  auto file = std::make_unique<etl::direct_file>(path, how, std::move(folder));
  const opened_file opened{file->sector(), file->is_direct() ? 1U : 0U};
  open_.emplace(path, std::move(file));
  return std::string{field_of(opened)};
}

std::string file_keeper::on_open_file(const message& request) {
  const auto what = value_in<file_request>(request, 0);
  etl::direct_file& file = *open_.at(request.at(1));
  const auto offset = value_in<std::uint64_t>(request, 2);
  if (what == file_request::write) {
    const mapping aligned{request.at(3).size(), file.path()};
    etl::put(aligned.bytes().data(), bytes_of(request[3]));
    file.write(offset, aligned.bytes());
  }
  if (what == file_request::read) {
    const mapping aligned{std::min(value_in<std::size_t>(request, 3), largest_read), file.path()};
    return std::string{as_text(aligned.bytes().first(file.read(offset, aligned.bytes())))};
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
