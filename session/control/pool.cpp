#include "session/control/pool.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "sdk/linux/runtime_folder.hpp"
#include "session/drain/tick_clock.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

std::size_t area_size(const detail::pool_view& pool) {
  return sizeof(collector_area) + 2 * pool.chunk_count() * sizeof(chunk_progress);
}

/// Unless their count is given, the buffers take at most a quarter of the free space.
detail::pool_settings lay_out(session_settings& settings, std::uint64_t free_space) {
  if (settings.buffer_count == 0)
    settings.buffer_count = std::max(
        fewest_usual_buffers, std::min(usual_pool_size, free_space / 4) / settings.buffer_size);
  const std::uint64_t block_size =
      std::min<std::uint64_t>(settings.buffer_size, detail::largest_chunk);
  detail::pool_view pool{
      .settings = {.version = detail::protocol_version,
                   .block_size = static_cast<std::uint32_t>(block_size),
                   .block_count = static_cast<std::uint32_t>(settings.buffer_count *
                                                             settings.buffer_size / block_size),
                   .collector_area_size = 0,
                   .blocking_deadline_ns = settings.blocking_deadline_ms * 1'000'000,
                   .cycle_counter = trusted_cycle_counter(),
                   .locks_lapse = 0}};
  pool.settings.collector_area_size = static_cast<std::uint32_t>(area_size(pool));
  return pool.settings;
}

std::uint64_t free_space_at(const std::string& path) {
  struct statvfs space{};
  if (::statvfs(path.c_str(), &space) != 0) fail_with_errno(path, "examine");
  return space.f_blocks == 0 ? UINT64_MAX : space.f_bavail * space.f_frsize;
}

std::string pool_path(const std::string& folder, std::uint64_t id) {
  return folder + "/" + detail::pool_file_name(id).c_str();
}

/// Read, not mapped: touching a pool that is not yet backed could raise SIGBUS.
template <class T>
T read_from_header(const descriptor& file, std::size_t offset, const std::string& path) {
  T value{};
  read_at(file, offset, std::as_writable_bytes(std::span{&value, 1}), path);
  return value;
}

bool is_of_another_release(const descriptor& file, const std::string& path) {
  const auto version = read_from_header<std::uint32_t>(file, 0, path);
  const std::size_t offset = offsetof(detail::pool_header, area_version);
  return version != 0 && (version != detail::protocol_version ||
                          read_from_header<std::uint32_t>(file, offset, path) != area_version);
}

}  // namespace

bool is_pool_of_another_release(const std::string& path) {
  const descriptor file = try_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  return file && S_ISREG(status_of(file, path).st_mode) && is_of_another_release(file, path);
}

pool::pool(const std::string& folder, std::uint64_t id, session_description description) : id_{id} {
  if (folder.empty()) {
    view_.settings = lay_out(description.settings, UINT64_MAX);
    memory_ = mapping{view_.size(), "the trace session's buffers"};
  } else {
    create_file(folder, description);
  }
  view_.base = memory_.bytes().data();
  // Touched here, so that no writer waits for the kernel to clear a page.
  for (std::size_t at = view_.blocks_offset(); at < view_.size(); at += 4096)
    view_.base[at] = std::byte{};
  area().description = description;
  if (file_ && !mapping_keeps_locks(try_open(file_path_, O_RDWR), file_))
    view_.settings.locks_lapse = 1;
  header().area_version = area_version;
  // The version in the settings tells other processes that the pool is ready.
  std::atomic_signal_fence(std::memory_order_release);
  header().settings = view_.settings;
}

void pool::create_file(const std::string& folder, session_description& description) {
  const std::uint64_t free_space = free_space_at(folder);
  view_.settings = lay_out(description.settings, free_space);
  if (view_.size() > free_space) {
    fail(
        "{}: the session's buffers need {} KiB of shared memory, and only {} KiB are free; "
        "use fewer or smaller buffers, or point EVTRACE_DIR at a larger tmpfs",
        folder, view_.size() >> 10, free_space >> 10);
  }
  file_path_ = pool_path(folder, id_);
  file_ = open_file(file_path_, O_RDWR | O_CREAT | O_EXCL, 0600);
  try {
    if (!try_lock(detail::collector_lock_byte)) fail_with_errno(file_path_, "lock");
    if (!sys::reserve(file_.get(), view_.size(), view_.size())) {
      fail_with_errno(file_path_, fmt::format("reserve {} KiB", view_.size() >> 10));
    }
    memory_ = mapping{view_.size(), file_path_, file_.get()};
  } catch (const error&) {
    remove(false);
    throw;
  }
}

std::optional<pool> pool::open(const std::string& folder, std::uint64_t id) {
  pool result;
  result.id_ = id;
  result.file_path_ = pool_path(folder, id);
  result.file_ = try_open(result.file_path_, O_RDWR | O_NOFOLLOW);
  // Not knowing must not pass for "gone", or a session would be withdrawn or its pool deleted.
  if (!result.file_ && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
    fail_with_errno(result.file_path_, "open");
  if (!result.file_) return std::nullopt;
  const auto size = static_cast<std::size_t>(status_of(result.file_, result.file_path_).st_size);
  detail::pool_settings& settings = result.view_.settings;
  settings = read_from_header<detail::pool_settings>(result.file_, 0, result.file_path_);
  if (is_of_another_release(result.file_, result.file_path_) || !result.view_.fits(size) ||
      settings.collector_area_size < area_size(result.view_))
    return std::nullopt;
  result.memory_ = mapping{size, result.file_path_, result.file_.get()};
  result.view_.base = result.memory_.bytes().data();
  return result;
}

collector_area& pool::area() const {
  return *reinterpret_cast<collector_area*>(view_.base + view_.collector_area_offset());
}

mapping pool::make_ring_file(std::uint64_t size) const {
  if (file_path_.empty()) return {};
  const std::uint64_t free_space = free_space_at(file_path_);
  if (free_space != UINT64_MAX && size + view_.size() > (free_space + view_.size()) / 4 * 3)
    return {};
  const descriptor file = open_file(ring_path(), O_RDWR | O_CREAT | O_EXCL, 0600);
  if (sys::reserve(file.get(), size, size)) return {size, ring_path(), file.get()};
  ::unlink(ring_path().c_str());
  return {};
}

mapping pool::open_ring_file() const {
  const descriptor file = try_open(ring_path(), O_RDWR | O_NOFOLLOW);
  if (!file && errno != ENOENT) fail_with_errno(ring_path(), "open");
  const auto size = file ? static_cast<std::size_t>(status_of(file, ring_path()).st_size) : 0;
  return size != 0 ? mapping{size, ring_path(), file.get()} : mapping{};
}

std::string pool::name() const { return std::string{detail::padded_text(description().name)}; }
std::string pool::path() const { return std::string{detail::padded_text(description().path)}; }

session_report pool::report() const {
  const session_status& status = area().status;
  loss_array lost{};
  for (std::size_t cause = 0; cause < lost.size(); ++cause)
    lost[cause] = header().lost[cause].count + status.lost[cause];
  return {.events = status.events,
          .bytes = status.bytes,
          .lost = std::bit_cast<loss_counts>(lost),
          .direct_io = status.direct_io != 0,
          .error = {status.failure.data(),
                    std::min<std::size_t>(status.failure_size, status.failure.size())}};
}

void pool::record_failure(std::string_view text) const {
  session_status& status = area().status;
  if (status.failure_size != 0) return;
  status.failure_size =
      static_cast<std::uint32_t>(text.copy(status.failure.data(), status.failure.size()));
}

std::size_t pool::add_note(std::string_view line) const {
  session_notes& all = area().notes;
  if (all.size + line.size() >= all.text.size() || std::ranges::count(notes(), line) != 0)
    return all.text.size();
  const std::size_t at = all.size.fetch_add(static_cast<std::uint32_t>(line.size() + 1));
  if (at + line.size() < all.text.size())
    all.text[at + line.copy(&all.text[at], line.size())] = '\0';
  return at;
}

void pool::note_unreached(std::string_view line) const {
  const auto place = static_cast<std::uint32_t>(add_note(line) + 1);
  std::uint32_t none = 0;
  area().notes.first_unreached.compare_exchange_strong(none, place);
}

std::vector<std::string> pool::notes() const {
  const session_notes& all = area().notes;
  const std::string text{all.text.data(), std::min<std::size_t>(all.size, all.text.size())};
  const std::vector<std::string_view> lines = split(text, {"\0", 1});
  return {lines.begin(), lines.end()};
}

std::optional<std::string> pool::unreached_note() const {
  const session_notes& all = area().notes;
  const std::size_t place = all.first_unreached;
  if (place == 0) return std::nullopt;
  if (place > all.text.size()) return "a program could not be traced";
  const std::string_view rest =
      std::string_view{all.text.data(), all.text.size()}.substr(place - 1);
  return std::string{rest.begin(), std::ranges::find(rest, '\0')};
}

std::span<chunk_progress> pool::progress_at(std::uint64_t checkpoint_number) const {
  const std::size_t count = view_.chunk_count();
  return {reinterpret_cast<chunk_progress*>(&area() + 1) + checkpoint_number % 2 * count, count};
}

bool pool::is_locked(std::int64_t byte) const {
  return !file_ || sys::is_byte_locked(file_.get(), byte);
}

bool pool::writer_has_ended(std::uint32_t token) const {
  // A program's own pool has one writer, which lives as long as the collector.
  if (description().self_recording) return !is_locked(detail::collector_lock_byte);
  return view_.settings.locks_lapse == 0 && !is_locked(detail::process_lock_byte(token));
}

bool pool::is_deleted() const { return file_ && status_of(file_, file_path_).st_nlink == 0; }

bool pool::try_lock(std::int64_t byte) const { return try_lock_byte(file_, byte); }

void pool::give_up_mapping() {
  memory_.release();
  // The mapping holds the lock from here on. A child of fork would inherit a descriptor.
  if (view_.settings.locks_lapse != 0) lock_holder_ = std::move(file_);
  file_ = descriptor{};
}

void pool::remove(bool chunks_are_idle) const {
  if (!file_path_.empty()) {
    ::unlink(ring_path().c_str());
    ::unlink(file_path_.c_str());
  }
  if (!chunks_are_idle) return;
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const auto release = [&](std::size_t from, std::size_t to) {
    from = (from + page - 1) / page * page;
    to = to / page * page;
    if (from < to)
      ::madvise(view_.base + from, to - from, file_path_.empty() ? MADV_DONTNEED : MADV_REMOVE);
  };
  const std::size_t seats = std::max(view_.seats_in_use().size(), view_.entries_in_use().size());
  release(offsetof(detail::pool_front, seats) + seats * sizeof(detail::seat),
          view_.collector_area_offset());
  release(view_.collector_area_offset() + sizeof(collector_area), view_.size());
}

}  // namespace evtrace::inline v1::collect
