#include "analysis/statistics/cpu_usage.hpp"

namespace evtrace::inline v1::analysis {

std::string process_label(std::uint32_t id, std::string_view name) {
  if (id == etl::no_id) return "Unknown";
  // What is counted of the idle process is the interrupts and DPCs that came while it ran.
  if (id == 0) return "Interrupts while idle";
  return fmt::format("{} ({})", name.empty() ? "Process" : name, id);
}

cpu_usage::of_process& cpu_usage::totals::entry_for(const decode::event_writer& writer) {
  std::tuple key{writer.machine, writer.process, writer.process_name};
  if (by_process.size() >= max_processes && !by_process.contains(key)) key = {0, etl::no_id, ""};
  const auto [entry, is_new] = by_process.try_emplace(key);
  if (is_new) entry->second = {std::get<1>(key), std::string{std::get<2>(key)}};
  return entry->second;
}

void cpu_usage::add_sample(const event& sample) {
  const auto time = static_cast<double>(sample.extras->duration);
  if (sample.extras->is_idle) {
    sampled_.idle += time;
    return;
  }
  of_process& entry = sampled_.entry_for(*sample.writer);
  ++entry.count;
  entry.time += time;
}

void cpu_usage::add_switch(const event& next) {
  running& now = on_processor_[{next.writer->machine, next.buffer->processor}];
  // If another thread leaves the processor than the one that came, switches are missing in between.
  const decode::field_value* const leaving = decoded_.decode(next).find("OldThreadId");
  if (now.time != nullptr && leaving != nullptr && leaving->bits() == now.thread)
    *now.time += static_cast<double>(std::max<nanoseconds>(0, next.time - now.since));
  now = {nullptr, next.time, next.writer->thread};
  if (!next.selected.passes()) return;
  if (next.writer->thread == 0) {
    now.time = &switched_.idle;
    return;
  }
  of_process& entry = switched_.entry_for(*next.writer);
  ++entry.count;
  now.time = &entry.time;
}

std::vector<cpu_usage::of_process> cpu_usage::processes() const {
  std::vector<of_process> all;
  for (const auto& [key, entry] : (is_sampled() ? sampled_ : switched_).by_process)
    all.push_back(entry);
  std::ranges::stable_sort(all, std::greater{}, &of_process::time);
  return all;
}

}  // namespace evtrace::inline v1::analysis
