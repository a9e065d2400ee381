#include "writer/files/file_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "etl/format/logfile_header.hpp"
#include "etl/write/direct_file.hpp"
#include "support/fail.hpp"
#include "writer/files/file_names.hpp"

namespace evtrace::inline v1::collect {
namespace {

class local_store final : public file_store {
 public:
  std::unique_ptr<etl::sector_file> open(const std::string& path,
                                         const etl::open_request& request) override {
    return std::make_unique<etl::direct_file>(path, request);
  }

  std::vector<std::uint32_t> numbers(const std::string& path) override {
    return existing_numbers(path);
  }

  void remove(const std::string& path) override { ::unlink(path.c_str()); }

  void rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) fail_with_errno(from, "rename it to " + to);
  }

  void make_folder_for(const std::string& path) override {
    make_folders(std::filesystem::path{path}.parent_path());
  }

  bool tells_of_crash(const std::string& path) override try {
    const std::optional<etl::logfile_header> header = etl::read_logfile_header(path);
    return header && header->tells_of_crash() &&
           std::filesystem::file_size(path) > header->front.buffer_size;
  } catch (const std::exception&) {
    return false;  // There is no such file.
  }
};

}  // namespace

file_store& own_files() {
  // Never destroyed: a static session may stop after other statics have gone.
  static local_store& instance = *new local_store;
  return instance;
}

}  // namespace evtrace::inline v1::collect
