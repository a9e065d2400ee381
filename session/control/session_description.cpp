#include "session/control/session_description.hpp"

#include <algorithm>
#include <filesystem>

#include "sdk/common/fixed_text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr std::uint64_t largest_pool_size = std::uint64_t{16} << 30;
constexpr std::uint64_t fewest_buffers = 2;
constexpr std::uint64_t longest_period_ms = std::uint64_t{365} * 24 * 3600 * 1000;

}  // namespace

session_description describe_session(std::string_view name, const std::string& path,
                                     session_settings settings) {
  const std::string_view subject = path.empty() ? name : path;
  if (settings.target == destination::file && path.empty())
    fail("a trace session needs the path of its file");
  if (settings.buffer_size == 0 || settings.buffer_size > etl::largest_buffer) {
    fail("{}: the buffer size is {} bytes, and must be 4 KiB to 16 MiB", subject,
         settings.buffer_size);
  }
  settings.buffer_size = (settings.buffer_size + 4095) / 4096 * 4096;
  if (settings.buffer_count == 1 ||
      settings.buffer_count > largest_pool_size / settings.buffer_size) {
    fail("{}: there must be at least {} buffers, and at most 16 GiB of them", subject,
         fewest_buffers);
  }
  if (settings.size_limit != 0 && settings.size_limit < 4 * settings.buffer_size) {
    fail(
        "{}: a size of {} bytes is less than four buffers of {}; raise it, or lower the buffer "
        "size",
        subject, settings.size_limit, settings.buffer_size);
  }
  if (std::max({settings.flush_period_ms, settings.blocking_deadline_ms,
                settings.rotate_period_ms}) > longest_period_ms) {
    fail("{}: a period or deadline must be from 0 to 365 days", subject);
  }
  session_description description{.settings = settings, .collector_process = sys::process_id()};
  const std::string absolute = path.empty() ? "" : std::filesystem::absolute(path).string();
  if (absolute.size() >= description.path.size()) fail("{}: the path is too long", path);
  detail::set_padded_text(description.name, name);
  detail::set_padded_text(description.path, absolute);
  return description;
}

}  // namespace evtrace::inline v1::collect
