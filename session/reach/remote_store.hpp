#pragma once

#include <mutex>

#include "session/reach/channel.hpp"
#include "session/reach/file_requests.hpp"
#include "writer/files/file_store.hpp"

namespace evtrace::inline v1::collect {

/// An envoy's files, which only its keeper ever opens. If that has gone, the process ends at once,
/// and leaves its pool to be recovered.
class remote_store final : public file_store {
 public:
  explicit remote_store(const channel& keeper) : keeper_{keeper} {}

  std::unique_ptr<etl::sector_file> open(const std::string& path,
                                         const etl::open_request& request) override;
  std::vector<std::uint32_t> numbers(const std::string& path) override;
  void remove(const std::string& path) override { exchange(file_request::remove, path); }
  void rename(const std::string& from, const std::string& to) override {
    call(file_request::rename, from, to);
  }
  void make_folder_for(const std::string& path) override { call(file_request::make_folder, path); }
  bool tells_of_crash(const std::string& path) override {
    return !call(file_request::tells_of_crash, path).at(1).empty();
  }

  message exchange(file_request what, std::string_view path, std::string_view first = {},
                   std::string_view second = {});
  /// The same, but a failure is thrown.
  message call(file_request what, std::string_view path, std::string_view first = {},
               std::string_view second = {});

 private:
  const channel& keeper_;
  std::mutex mutex_;
};

}  // namespace evtrace::inline v1::collect
