#include "sdk/linux/attachment.hpp"

#include <fcntl.h>

#include <algorithm>
#include <evtrace/detail/back_end/linux/clock.hpp>

#include "sdk/linux/endings.hpp"
#include "sdk/shm/pool_access.hpp"

namespace evtrace::inline v1::detail {
namespace {

pool_reference map_pool(const process_block& process, std::uint64_t session_id) {
  const opened_folder opened = open_runtime_folder(process.link.load()->folder);
  if (!opened.folder) return {};
  const sys::descriptor file =
      sys::open_at(opened.folder.get(), pool_file_name(session_id).c_str(), O_RDWR | O_NOFOLLOW);
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) return {};
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size < sizeof(pool_front)) return {};
  pool_view pool{.base = sys::map(size, sys::on_fork::drop, file.get())};
  if (pool.base == nullptr) return {};
  pool.settings = pool.header().settings;
  pool_reference mapped;
  if (pool.fits(size)) {
    const std::uint32_t token = ++pool.header().last_process_token;
    if (sys::try_lock_byte(file.get(), process_lock_byte(token))) {
      mapped = pool_reference::own(*process.state, pool, session_id, token);
    }
    if (mapped) introduce_process(process, pool, token);
  }
  if (!mapped) sys::unmap(pool.base, size);
  return mapped;
}

/// A session that stops takes its chunks back itself. One whose collector died and whose pool was
/// deleted cannot, and the fast path would go on filling them with the next session's events.
void give_up_chunks(const pool_reference& former, slot_view current) {
  if (!former || former->session_id == current.slot->id) return;
  if (former->pool.header().closed != 0) return;
  for (seat& seat : former->pool.seats_in_use()) {
    if (seat.process == former->process_token) seat.lease = 0;
  }
}

}  // namespace

pool_reference::~pool_reference() {
  if (number_ == 0) return;
  attachment& entry = *operator->();
  std::uint32_t count = entry.references.load();
  while (!entry.references.compare_exchange_weak(count,
                                                 count == 1 ? attachment::changing : count - 1)) {
  }
  if (count != 1) return;
  sys::unmap(entry.pool.base, entry.pool.size());
  entry.references = 0;
}

pool_reference pool_reference::own(process_state& process, const pool_view& pool,
                                   std::uint64_t session_id, std::uint32_t process_token) noexcept {
  for (std::size_t index = 0; index < process.attachments.size(); ++index) {
    attachment& entry = process.attachments[index];
    if (std::uint32_t unused = 0;
        entry.references.compare_exchange_strong(unused, attachment::changing)) {
      entry.process_token = process_token;
      entry.session_id = session_id;
      entry.pool = pool;
      entry.references = 1;
      return {process, static_cast<std::uint16_t>(index + 1)};
    }
  }
  return {};
}

pool_reference pool_reference::share(process_state& process, std::uint16_t number) noexcept {
  if (number == 0) return {};
  auto& references = process.attachments[number - 1U].references;
  for (std::uint32_t count = references.load(); count != 0 && count != attachment::changing;) {
    if (references.compare_exchange_weak(count, count + 1)) return {process, number};
  }
  return {};
}

void pool_reference::install(std::size_t slot) const noexcept {
  const pool_reference replaced{
      *process_, process_->attached[slot].exchange(share(*process_, number_).release())};
}

pool_reference pool_reference::to_session(const process_block& process, std::size_t slot,
                                          std::uint64_t session_id) noexcept {
  pool_reference known = share(*process.state, process.state->attached[slot].load());
  if (known && known->session_id == session_id) return known;
  if (slot >= shared_slots) return {};
  constexpr std::uint64_t retry_ns = 10'000'000;
  failed_mapping& failed = process.state->failed[slot];
  if (failed.session_id == session_id && boot_time() < failed.next_try) return {};
  pool_reference mapped = map_pool(process, session_id);
  if (mapped) {
    give_up_chunks(known, process.slot(slot));
    mapped.install(slot);
  } else {
    failed.next_try = boot_time() + retry_ns;
    failed.session_id = session_id;
  }
  return mapped;
}

void forget_ended_session(const process_block& process, std::size_t slot) noexcept {
  // If a new session has been attached meanwhile, its pool is merely mapped once more.
  auto& attached = process.state->attached[slot];
  if (attached.load() != 0)
    give_up_chunks({*process.state, attached.exchange(0)}, process.slot(slot));
}

}  // namespace evtrace::inline v1::detail
