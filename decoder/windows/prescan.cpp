#include "decoder/windows/prescan.hpp"

#include "decoder/schemas/classic_schemas.hpp"
#include "decoder/schemas/schema_arena.hpp"
#include "decoder/windows/origin_finder.hpp"
#include "decoder/windows/stack_joiner.hpp"
#include "etl/read/record_merger.hpp"
#include "support/pipeline.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// Setting the clock moves a machine's boot time, so its files need not agree exactly.
bool are_of_one_boot(const etl::logfile_header& a, const etl::logfile_header& b) {
  const auto [earlier, later] = std::minmax(a.back.boot_time, b.back.boot_time);
  return !a.is_evtraces() && !b.is_evtraces() && a.front.processors == b.front.processors &&
         static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier) <
             2 * filetime_per_second;
}

std::vector<std::size_t> machines_of(std::span<const etl::trace_file> files) {
  std::vector<std::size_t> machines;
  for (const etl::trace_file& file : files) {
    std::size_t first = 0;
    while (first < machines.size() &&
           (machines[first] != first || !are_of_one_boot(files[first].header(), file.header())))
      ++first;
    machines.push_back(first);
  }
  return machines;
}

struct machine_finders {
  machine_finders(late_notes& notes, std::uint64_t number)
      : first_record{number}, stacks{notes}, origins{notes} {}

  std::uint64_t first_record;
  stack_joiner stacks;
  origin_finder origins;
};

}  // namespace

windows_prescan::windows_prescan(std::span<const etl::trace_file> files, const trace_clock& clock)
    : machine_of{machines_of(files)}, volumes(files.size()) {
  schema_arena arena;
  classic_schemas classes{arena};
  model::payload_values values;
  std::map<std::size_t, machine_finders> machines;
  etl::record_merger records{files, clock, [](const std::string&) {}};
  records.use_helpers(std::min<std::size_t>(usable_cores() - 1, 1));
  std::uint64_t count = 0;
  records.for_each_record([&](const etl::located_record& record) {
    const std::uint64_t number = count++;
    if (!record.is_from_windows()) return;
    const std::size_t index = machine_of[record.file];
    machine_finders& machine = machines.try_emplace(index, notes, number).first->second;
    fact found = is_classic(record) ? kernel_fact(record, classes.schema_for(record), values)
                                    : runtime_fact(record);
    machine.stacks.add(number, record, found);
    machine.origins.add(number, machine.first_record, found);
    if (found.about == subject::event_info) schemas.add_event(record);
    if (found.about == subject::map_info) schemas.add_map(record);
    if (found.about == subject::volume)
      volumes[index].add(std::move(found.name), std::move(found.target));
  });
  for (const auto& [index, machine] : machines)
    undefined_stack_parts += machine.stacks.undefined_parts();
}

}  // namespace evtrace::inline v1::decode
