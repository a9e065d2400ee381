#include "decoder/state/module_table.hpp"

namespace evtrace::inline v1::decode {

void module_table::learn(const decoded_event& event) {
  constexpr std::size_t most_modules = 1 << 18;
  if (event.top_level.size() != 5 || identities_.size() >= most_modules) return;
  if (loaded_.size() >= most_modules) loaded_.clear();
  const process_key process = process_of(*event.record);
  const std::uint64_t start = event.field(0).bits();
  const std::uint64_t end = start + event.field(1).bits();
  const module_identity identity{.path = std::string{as_text(event.field(4).bytes)},
                                 .build_id = std::string{as_text(event.field(3).bytes)}};
  // Whatever was there before has been unloaded.
  auto old = loaded_.upper_bound({process, start});
  while (old != loaded_.end() && old->first.first == process && old->second.start < end)
    old = loaded_.erase(old);
  loaded_[{process, end}] = {start, event.field(2).bits(), &*identities_.insert(identity).first};
}

code_address module_table::locate(const process_key& process, std::uint64_t address,
                                  std::uint64_t before) const {
  const auto found = loaded_.upper_bound({process, address - before});
  if (found == loaded_.end() || found->first.first != process || found->second.start > address)
    return {address};
  return {address, found->second.identity, found->second.bias};
}

}  // namespace evtrace::inline v1::decode
