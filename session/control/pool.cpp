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

std::size_t area_size(std::size_t chunk_count) {
  return sizeof(collector_area) + 2 * chunk_count * sizeof(chunk_progress);
}

/// Unless the count is given, eight sessions fit the file system, even Docker's 64 MiB.
detail::pool_settings lay_out(session_settings& settings, std::uint64_t file_system_size) {
  if (settings.buffer_count == 0) {
    const std::uint64_t fixed_part = sizeof(detail::pool_front) + (std::uint64_t{1} << 18);
    const std::uint64_t share = std::max(file_system_size / 8, fixed_part) - fixed_part;
    settings.buffer_count =
        std::max(fewest_usual_buffers, std::min(usual_pool_size, share) / settings.buffer_size);
  }
  const std::uint64_t chunk_size =
      std::min<std::uint64_t>(settings.buffer_size, detail::largest_chunk);
  const std::uint64_t chunk_count = settings.buffer_count * settings.buffer_size / chunk_size;
  return {.version = detail::protocol_version,
          .chunk_size = static_cast<std::uint32_t>(chunk_size),
          .chunk_count = static_cast<std::uint32_t>(chunk_count),
          .collector_area_size = static_cast<std::uint32_t>(area_size(chunk_count)),
          .blocking_deadline_ns = settings.blocking_deadline_ms * 1'000'000,
          .cycle_counter = 0};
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

pool::pool(const std::string& folder, std::uint64_t id, session_description description,
           std::uint64_t ring_room)
    : id_{id} {
  if (folder.empty()) {
    ring_room = 0;
    view_.settings = lay_out(description.settings, UINT64_MAX);
    memory_ = mapping{view_.size(), "the trace session's buffers"};
  } else {
    create_file(folder, description, ring_room);
  }
  view_.base = memory_.bytes().data();
  // Touched here, so that no writer waits for the kernel to clear a page.
  for (std::size_t at = view_.chunks_offset(); at < view_.size(); at += 4096)
    view_.base[at] = std::byte{};
  area().description = description;
  header().flags = detail::always_set;
  if (file_ && !mapping_keeps_locks(try_open(file_path_, O_RDWR), file_))
    header().flags |= detail::locks_lapse;
  const detail::cycle_counter_kind counter = trusted_cycle_counter();
  view_.settings.cycle_counter = counter == detail::cycle_counter_kind::x86_64 ? 1 : 0;
  if (counter == detail::cycle_counter_kind::aarch64)
    header().flags |= detail::counts_aarch64_cycles;
  area().ring.room = ring_room;
  header().area_version = area_version;
  // The version in the settings tells other processes that the pool is ready.
  std::atomic_signal_fence(std::memory_order_release);
  header().settings = view_.settings;
}

void pool::create_file(const std::string& folder, session_description& description,
                       std::uint64_t& ring_room) {
  struct statvfs space{};
  if (::statvfs(folder.c_str(), &space) != 0) fail_with_errno(folder, "examine");
  const bool unlimited = space.f_blocks == 0;
  view_.settings =
      lay_out(description.settings, unlimited ? UINT64_MAX : space.f_blocks * space.f_frsize);
  if (ring_room > INT32_MAX ||
      (!unlimited && view_.size() + ring_room > space.f_bavail * space.f_frsize / 4 * 3))
    ring_room = 0;
  view_.settings.collector_area_size += static_cast<std::uint32_t>(ring_room);
  if (!unlimited && view_.size() > space.f_bavail * space.f_frsize) {
    fail(
        "{}: the session's buffers need {} KiB of shared memory, and only {} KiB are free; "
        "use fewer or smaller buffers, or point EVTRACE_DIR at a larger tmpfs",
        folder, view_.size() >> 10, space.f_bavail * space.f_frsize >> 10);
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
      settings.collector_area_size < area_size(settings.chunk_count))
    return std::nullopt;
  result.memory_ = mapping{size, result.file_path_, result.file_.get()};
  result.view_.base = result.memory_.bytes().data();
  return result;
}

collector_area& pool::area() const {
  return *reinterpret_cast<collector_area*>(view_.base + view_.collector_area_offset());
}

std::span<std::byte> pool::ring_room() const {
  const std::size_t before = area_size(view_.settings.chunk_count);
  return {view_.base + view_.collector_area_offset() + before,
          std::min<std::size_t>(area().ring.room, view_.settings.collector_area_size - before)};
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
  const std::size_t count = view_.settings.chunk_count;
  return {reinterpret_cast<chunk_progress*>(&area() + 1) + checkpoint_number % 2 * count, count};
}

bool pool::is_locked(std::int64_t byte) const {
  return !file_ || sys::is_byte_locked(file_.get(), byte);
}

bool pool::writer_has_ended(std::uint32_t token) const {
  // A program's own pool has one writer, which lives as long as the collector.
  if (description().self_recording) return !is_locked(detail::collector_lock_byte);
  return !view_.has(detail::locks_lapse) && !is_locked(detail::process_lock_byte(token));
}

bool pool::is_deleted() const { return file_ && status_of(file_, file_path_).st_nlink == 0; }

bool pool::try_lock(std::int64_t byte) const { return try_lock_byte(file_, byte); }

void pool::give_up_mapping() {
  memory_.release();
  // The mapping holds the lock from here on. A child of fork would inherit a descriptor.
  if (view_.has(detail::locks_lapse)) lock_holder_ = std::move(file_);
  file_ = descriptor{};
}

void pool::remove(bool chunks_are_idle) const {
  if (!file_path_.empty()) ::unlink(file_path_.c_str());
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
