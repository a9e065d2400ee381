#include "session/reach/file_rules.hpp"

#include "support/fail.hpp"
#include "writer/files/file_names.hpp"
#include "writer/files/series.hpp"

namespace evtrace::inline v1::collect {
namespace {

/// A rotated file and a snapshot begin with descriptions of events, however large those are.
constexpr std::uint64_t room_for_descriptions = 32 << 20;
/// A snapshot also has the Starts of open spans, and the requests that set it off.
constexpr std::uint64_t room_for_kept_events = 192 << 20;
/// A record in a file has a longer header than in shared memory.
constexpr std::uint64_t growth_of_recovered_events = 8;
/// The next file of a series is made before an old one goes, and the first spares one more.
constexpr std::size_t spare_files = 2;

}  // namespace

file_rules::file_rules(file_orders orders, std::atomic<std::uint32_t>& first_own_file)
    : orders_{std::move(orders)}, first_own_file_{first_own_file} {}

void file_rules::allow(const std::string& path, bool overwrite) {
  const std::scoped_lock lock{mutex_};
  requested_ = path;
  overwrites_requested_ = overwrite;
}

file_rules::place file_rules::place_of(const std::string& path) const {
  if (const std::scoped_lock lock{mutex_}; !path.empty() && path == requested_)
    return {.kind = role::requested, .may_overwrite = overwrites_requested_};
  const auto& [output, settings, snapshots, recovered_pool_size] = orders_;
  const bool may_overwrite = settings.overwrite && recovered_pool_size == 0;
  std::vector<place> all_series;
  if (!output.empty()) {
    if (!settings.rotate && path == output)
      return {.kind = role::output, .may_overwrite = may_overwrite};
    if (settings.rotate)
      all_series.push_back({role::output, output, 0, settings.files_to_keep, may_overwrite});
    all_series.push_back({role::crashed, crashed_series(output), 0, crashed_traces_kept});
  }
  for (const trigger& next : snapshots.triggers) {
    if (path == snapshots.unfinished_path())
      return {.kind = role::unfinished, .may_overwrite = true};
    all_series.push_back({role::snapshot, snapshots.series(next.kind), 0, snapshots.keep});
  }
  for (place& found : all_series) {
    found.number = number_in_series(found.series, path);
    if (found.number != 0 || path == found.series) return found;
  }
  fail("{}: is not among the files of the trace session", path);
}

bool file_rules::is_own_output(const place& where) const {
  return where.kind == role::output && first_own_file_ != 0 && where.number + 1 >= first_own_file_;
}

std::uint64_t file_rules::max_size() const {
  const session_settings& settings = orders_.settings;
  const std::uint64_t recovered = growth_of_recovered_events * orders_.recovered_pool_size;
  if (settings.size_limit == 0) return UINT64_MAX;
  // Records of a ring that are just too long to share a buffer leave half of each empty.
  if (settings.target == destination::ring)
    return 2 * settings.size_limit + room_for_descriptions + room_for_kept_events;
  return settings.size_limit + settings.buffer_size + recovered +
         (settings.rotate ? room_for_descriptions : 0);
}

void file_rules::check_room_in_series(const file_facts& file, const place& where) {
  if (where.series.empty()) return;
  if (where.number == 0) fail("{}: is the name of a series, and of no file", file.path);
  const bool is_first_output = where.kind == role::output && first_own_file_ == 0;
  if (where.kept == 0 && !is_first_output) return;
  const std::vector<std::uint32_t> numbers = file.numbers_in(where.series);
  // Or the files of earlier sessions would count as this one's own.
  if (is_first_output && !numbers.empty() && numbers.back() > where.number)
    fail("{}: is not the next file of its series", file.path);
  const std::size_t at_first =
      files_at_first_.try_emplace(where.series, numbers.size()).first->second;
  if (where.kept != 0 &&
      numbers.size() >= std::max<std::size_t>(where.kept, at_first) + spare_files)
    fail("{}: its series has more files than are to be kept", file.path);
}

file_rules::access file_rules::check_open(const file_facts& file, etl::open_mode mode) {
  const place where = place_of(file.path);
  if (mode == etl::open_mode::resume) return {is_own_output(where), max_size()};
  if (mode != etl::open_mode::create && mode != etl::open_mode::overwrite)
    fail("{}: cannot be opened in that way", file.path);
  if (mode == etl::open_mode::overwrite && file.exists && !where.may_overwrite &&
      !is_own_output(where) && file.path != last_made_)
    fail("{}: exists already; choose another name, or overwrite it (--overwrite)", file.path);
  if (!file.exists || where.kind == role::output) check_room_in_series(file, where);
  return {true, max_size()};
}

void file_rules::note_made(const std::string& path) {
  const place where = place_of(last_made_ = path);
  if (where.kind == role::output && first_own_file_ == 0) first_own_file_ = where.number + 1;
}

void file_rules::check_remove(const file_facts& file) const {
  const place where = place_of(file.path);
  if (where.may_overwrite || is_own_output(where) || file.holds_no_event) return;
  if (where.kept != 0) {
    // The oldest may be spared, as the first snapshot of a storm is.
    const std::vector<std::uint32_t> numbers = file.numbers_in(where.series);
    if (numbers.size() > where.kept && (where.number == numbers[0] || where.number == numbers[1]))
      return;
  }
  fail("{}: is to be kept", file.path);
}

void file_rules::check_rename(const file_facts& from, const file_facts& to) {
  const role was = place_of(from.path).kind;
  const place where = place_of(to.path);
  const bool finishes_snapshot = was == role::unfinished && where.kind == role::snapshot;
  const bool sets_aside = was == role::output && where.kind == role::crashed && from.tells_of_crash;
  if (to.exists || !(finishes_snapshot || sets_aside))
    fail("{}: may not be renamed to {}", from.path, to.path);
  check_room_in_series(to, where);
  last_made_.clear();
}

}  // namespace evtrace::inline v1::collect
