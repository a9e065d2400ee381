#include "sdk/linux/process.hpp"

#include <new>

namespace evtrace::inline v1::detail {
namespace {

constinit const generation_word before_first_event{~std::uint64_t{0} << 32};

control_file* join_control_file(const folder_path& path) {
  const opened_folder opened = open_runtime_folder(path);
  if (!opened.folder) return nullptr;
  const auto [control, fault] = map_control_file(opened.folder.get());
  const bool usable = fault != folder_fault::other_version;
  if (control != nullptr && (!usable || protocol_version != 1)) {
    control->prefix.stranger_process = sys::process_id();
    control->prefix.stranger_version = protocol_version;
  }
  if (usable) return control;
  sys::unmap(control, sizeof(control_file));
  return nullptr;
}

/// Threads that race here each connect, and all but one undo it: nobody waits.
connection* connect(process_block& process) {
  const unchecked_scope unchecked;
  std::byte* const memory = sys::map(sizeof(connection), sys::on_fork::keep);
  if (memory == nullptr) return nullptr;
  auto* const mine = new (memory) connection{};
  find_runtime_folder(mine->folder);
  mine->control = join_control_file(mine->folder);
  connection* winner = nullptr;
  if (process.link.compare_exchange_strong(winner, mine)) {
    process.state->process_id = sys::process_id();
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
    process->state->process_id = sys::process_id();
  }
  if (generation::current.load() == &before_first_event) generation::current = &link->generation();
  return process;
}

}  // namespace evtrace::inline v1::detail
