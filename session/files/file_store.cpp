#include "session/files/file_store.hpp"

#include <unistd.h>

#include <filesystem>

#include "etl/read/record.hpp"
#include "etl/read/trace_file.hpp"
#include "etl/write/direct_file.hpp"
#include "manifest/model/session_provider.hpp"
#include "session/control/file_names.hpp"
#include "session/drain/process_watch.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

bool record_tells_of_crash(const etl::record& record) {
  if (record.header.provider != model::session_provider_id) return false;
  const auto is = [&](model::session_event id) {
    return record.header.descriptor.id == static_cast<std::uint16_t>(id);
  };
  byte_reader payload{record.payload};
  payload.terminated(1);
  payload.read<std::uint32_t>();
  return is(model::session_event::recovered) ||
         (is(model::session_event::process_ended) && is_crash(payload.read<std::uint32_t>()));
}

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
    const std::filesystem::path folder = std::filesystem::path{path}.parent_path();
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) fail("{}: cannot create the folder: {}", folder.string(), failure.message());
  }

  bool tells_of_crash(const std::string& path) override try {
    const etl::damage_handler ignore = [](const std::string&) {};
    const etl::trace_file file{path, ignore};
    if (!file.header().is_evtraces() || file.streams().empty() ||
        file.streams()[0].buffers.size() < 2)
      return false;
    if (!file.was_closed()) return true;
    std::vector<std::byte> storage;
    byte_view records = file.load(file.streams()[0].buffers.back(), storage, ignore);
    for (etl::record next; !records.empty() && etl::take_record(records, 8, next) == nullptr;) {
      if (record_tells_of_crash(next)) return true;
    }
    return false;
  } catch (const error&) {
    return false;  // There is no file, or it is no trace.
  }
};

}  // namespace

file_store& own_files() {
  // Never destroyed: a static session may stop after other statics have gone.
  static local_store& instance = *new local_store;
  return instance;
}

}  // namespace evtrace::inline v1::collect
