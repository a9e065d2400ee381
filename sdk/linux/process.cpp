#include "sdk/linux/process.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>
#include <new>

#include "sdk/linux/interest.hpp"

namespace evtrace::inline v1::detail {
namespace {

constinit const generation_word before_first_event{~std::uint64_t{0} << 32};

constexpr std::uint64_t longest_pause_ns = 50'000'000;
constexpr std::uint64_t patience_with_folder_ns = 60'000'000'000;

bool is_shortage(int code) {
  return code == EMFILE || code == ENFILE || code == ENOMEM || code == ENOSPC || code == EDQUOT ||
         code == EAGAIN || code == EINTR;
}

std::uint32_t own_id(const process_state& state) {
  const std::uint32_t noted = state.owner_id;
  return noted != 0 ? noted : sys::process_id();
}

/// Of threads that race here, one wins and nobody waits.
void try_to_join(connection& link) {
  const std::uint64_t now = boot_time();
  std::uint64_t due = link.next_try;
  if (now < due) return;
  if (link.first_try == 0) link.first_try = now;
  // Most failures pass at once, so the pauses begin at nothing.
  const std::uint64_t waited = now - std::min(now, link.first_try.load());
  if (!link.next_try.compare_exchange_strong(due, now + std::min(waited / 2, longest_pause_ns)))
    return;
  const unchecked_scope unchecked;
  const opened_folder opened = open_runtime_folder(link.folder);
  const auto [control, fault] =
      opened.folder ? map_control_file(opened.folder.get()) : mapped_control{.fault = opened.fault};
  const bool passing = fault == folder_fault::system_error && is_shortage(errno);
  if (control != nullptr) {
    control->prefix.program_id = sys::process_id();
    set_padded_text(control->prefix.program_name, program_invocation_short_name);
    control->prefix.program_version = protocol_version;
  }
  if (control_file* none = nullptr;
      fault == folder_fault::none && link.control.compare_exchange_strong(none, control)) {
    // Another copy of the SDK may still look here, and must then agree with no verdict.
    link.private_generation = before_first_event.load();
    return;
  }
  if (control != nullptr) sys::unmap(control, sizeof(control_file));
  // While it waits, even a disabled write reads the clock.
  if (fault == folder_fault::other_version || (!passing && waited > patience_with_folder_ns))
    link.next_try = UINT64_MAX;
}

/// Threads that race here each connect, and all but one undo it: nobody waits.
connection* connect(process_block& process) {
  const unchecked_scope unchecked;
  std::byte* const memory = sys::map(sizeof(connection), sys::on_fork::keep);
  if (memory == nullptr) return nullptr;
  auto* const mine = new (memory) connection{};
  find_runtime_folder(mine->folder);
  mine->private_generation = generation_step;
  try_to_join(*mine);
  connection* winner = nullptr;
  if (process.link.compare_exchange_strong(winner, mine)) {
    process.state->process_id = own_id(*process.state);
    tell_recordings_out_of_reach(process);
    return mine;
  }
  if (mine->control != nullptr) sys::unmap(mine->control, sizeof(control_file));
  sys::unmap(memory, sizeof(connection));
  return winner;
}

}  // namespace

constinit std::atomic<const generation_word*> generation::current{&before_first_event};

slot_view process_block::slot(std::size_t index) const noexcept {
  if (index >= shared_slots) {
    auto& table = state->private_table;
    return {&table.slots[index - shared_slots], &table.filters[index - shared_slots]};
  }
  control_file* const control = link.load()->control;
  if (control == nullptr) return {};
  return {&control->table.slots[index], &control->table.filters[index]};
}

process_block* this_process() noexcept {
  process_block* const process = find_process_block();
  if (process == nullptr) return nullptr;
  connection* link = process->link.load();
  if (link == nullptr) link = connect(*process);
  if (link == nullptr) return nullptr;
  if (process->state->process_id.load() == 0) {
    // A child of fork: the verdicts that it inherited name its parent's sessions and pools.
    process->raise_generation();
    process->state->process_id = own_id(*process->state);
  }
  if (link->is_waiting()) try_to_join(*link);
  if (generation::current.load() != &link->generation()) generation::current = &link->generation();
  return process;
}

}  // namespace evtrace::inline v1::detail
