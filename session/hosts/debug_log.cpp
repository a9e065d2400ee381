#include <evtrace/session.hpp>
#include <filesystem>
#include <utility>

#include "sdk/common/sanitizers.hpp"

namespace evtrace::inline v1 {
namespace {

namespace fs = std::filesystem;

session* debug_log = nullptr;

/// After the program's static destructors, which may log too.
[[gnu::destructor(101)]] void close_debug_log() { delete std::exchange(debug_log, nullptr); }

std::string start_debug_log() {
  const char* const chosen = ::secure_getenv("DEBUG_LOG");
  std::error_code ignored;
  const fs::path wanted = chosen != nullptr && *chosen != '\0'
                              ? chosen
                              : fs::temp_directory_path(ignored) / "debug.etl";
  for (unsigned number = 0;; ++number) {
    fs::path path = wanted;
    if (number != 0)
      path.replace_filename(wanted.stem().string() + "_" + std::to_string(number) +
                            wanted.extension().string());
    const auto taken = [&] { return fs::exists(fs::symlink_status(path, ignored)); };
    if (taken()) continue;
    auto started =
        std::make_unique<session>(session_options{.path = path,
                                                  .overwrite = false,
                                                  .flush_period = std::chrono::milliseconds{100},
                                                  .blocking = true,
                                                  .write_through = true});
    if (started->report().error.empty()) {
      started->enable_all();
      debug_log = started.release();
      return path;
    }
    // Unless another process has just taken the name, the next would fail too.
    if (!taken()) return {};
  }
}

}  // namespace

std::string open_debug_log() {
  const detail::unchecked_scope unchecked;
  static const std::string& path = *new std::string{start_debug_log()};
  return path;
}

}  // namespace evtrace::inline v1
