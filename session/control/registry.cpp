#include "session/control/registry.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <filesystem>

#include "session/control/orphaned_pools.hpp"
#include "session/control/other_versions.hpp"
#include "support/fail.hpp"
#include "writer/files/file_names.hpp"

namespace evtrace::inline v1::collect {
namespace {

void refuse(detail::folder_fault fault, const std::string& folder) {
  using enum detail::folder_fault;
  constexpr std::string_view remedy = "remove it, or set EVTRACE_DIR to a folder of your own";
  if (fault == system_error) fail_with_errno(folder, "use the runtime folder");
  if (fault == symbolic_link) fail("{}: the runtime folder is a symbolic link; {}", folder, remedy);
  if (fault == wrong_owner) {
    fail(
        "{}: the runtime folder belongs to another user, whose programs may need it; leave it as "
        "it is, and "
        "set EVTRACE_DIR to a folder of your own. To trace their programs, run evtrace as that "
        "user, or as root with --pid",
        folder);
  }
  if (fault == wrong_mode)
    fail("{}: the runtime folder is open to other users; give it mode 700 with chmod", folder);
}

}  // namespace

void check_session_name(const std::string& name) {
  const auto allowed = [](char c) {
    return detail::is_word(c) || c == '-' || c == '.' || c == ' ';
  };
  if (name.empty() || name.size() > 100 || !detail::is_word(name[0]) ||
      !std::ranges::all_of(name, allowed)) {
    fail(
        "'{}' cannot name a trace session: use up to 100 letters, digits, spaces, '_', '-' and "
        "'.', and start with a letter or digit",
        name);
  }
}

std::string own_runtime_folder() {
  detail::folder_path path;
  detail::find_runtime_folder(path);
  if (path.overflowed()) fail("{}...: the path of the runtime folder is too long", path.view());
  return std::string{path.view()};
}

registry::registry(std::string folder) : folder_{std::move(folder)} {
  detail::folder_path path;
  path.append(folder_);
  const detail::opened_folder opened = detail::open_runtime_folder(path);
  refuse(opened.fault, folder_);
  const auto [mapped, fault] = detail::map_control_file(opened.folder.get());
  refuse(fault, folder_);
  control_.reset(mapped);
  // A child may go on to take another user's rights.
  ::madvise(mapped, sizeof *mapped, MADV_DONTFORK);
  control_file_ = open_file(control_path(), O_PATH | O_NOFOLLOW);
  if (fault == detail::folder_fault::other_version) {
    fail(
        "{}: made by a program with shared-memory version {}, and this evtrace has version {}; "
        "rebuild that program with this release of evtrace, end it and remove the file",
        control_path(), control().prefix.version.load(), detail::protocol_version);
  }
}

bool registry::is_deleted() const { return status_of(control_file_, folder_).st_nlink == 0; }

descriptor registry::lock() const {
  descriptor file = open_file(control_path(), O_RDWR | O_NOFOLLOW);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
  while (!try_lock_byte(file, 0)) {
    if (std::chrono::steady_clock::now() > deadline)
      fail("{}: another evtrace command has held it for 30 seconds", control_path());
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  if (!sys::reserve(file.get(), sizeof(detail::control_file), sizeof(detail::control_file)))
    fail_with_errno(control_path(), "reserve space");
  return file;
}

std::vector<listed_session> registry::sessions() const {
  std::vector<listed_session> found;
  for (std::size_t index = 0; index < detail::shared_slots; ++index) {
    const std::uint64_t id = slot(index).slot->id;
    if (id == 0) continue;
    if (std::optional<pool> shared = pool::open(folder_, id)) {
      const bool alive = shared->is_locked(detail::collector_lock_byte);
      found.push_back({std::move(*shared), index, alive});
    } else if (!is_pool_of_another_release(folder_ + "/" + detail::pool_file_name(id).c_str())) {
      withdraw(index, id);  // Its pool has been deleted.
    }
  }
  for (pool& orphan : orphaned_pools(folder_)) {
    const auto same = [&](const listed_session& known) { return known.shared.id() == orphan.id(); };
    if (std::ranges::none_of(found, same))
      found.push_back({std::move(orphan), std::nullopt, false});
  }
  return found;
}

listed_session registry::find(const std::string& name) const {
  std::string others;
  for (listed_session& session : sessions()) {
    std::error_code absent;

    if (equal_ignoring_case(session.shared.name(), name) ||
        std::filesystem::equivalent(name, current_file(session.shared), absent))
      return std::move(session);
    others += (others.empty() ? "; there are " : ", ") + session.shared.name();
  }
  for (const foreign_session& other : sessions_of_other_releases(folder_))
    others += "; " + other.advice;
  fail("no trace session is named '{}' (one with a size limit ends by itself){}", name, others);
}

std::optional<std::size_t> registry::free_slot() const {
  for (std::size_t index = 0; index < detail::shared_slots; ++index) {
    if (slot(index).slot->id == 0) return index;
  }
  return std::nullopt;
}

detail::slot_view registry::slot(std::size_t index) const {
  return {&control().table.slots[index], &control().table.filters[index]};
}

void registry::publish(std::size_t index, std::uint64_t id, const session_filter& filter,
                       std::uint32_t ancestor, std::uint32_t sample_one_in) const {
  const detail::slot_view target = slot(index);
  store_filter(target, filter);
  target.slot->ancestor = ancestor;
  target.slot->sample_one_in = sample_one_in;
  target.slot->started_at = detail::coarse_time(detail::boot_time());
  target.slot->id = id;
  raise_generation();
}

void registry::update(std::size_t index, const session_filter& filter) const {
  store_filter(slot(index), filter);
  ++slot(index).slot->capture_serial;
  raise_generation();
}

void registry::withdraw(std::size_t index, std::uint64_t id) const {
  slot(index).slot->id.compare_exchange_strong(id, 0);
  raise_generation();
}

}  // namespace evtrace::inline v1::collect
