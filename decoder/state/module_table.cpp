#include "decoder/state/module_table.hpp"

namespace evtrace::inline v1::decode {

void module_table::learn(const decoded_event& event) {
  if (event.top_level.size() != 5) return;
  address_map<loaded_module>& of_process = loaded_[process_of(*event.record)];
  count_ -= of_process.size();
  of_process.put(event.field(0).bits(), event.field(1).bits(),
                 {event.field(2).bits(),
                  identities_.keep({.path = std::string{as_text(event.field(4).bytes)},
                                    .build_id = std::string{as_text(event.field(3).bytes)}})});
  count_ += of_process.size();
  if (std::max(count_, loaded_.size()) <= module_identities::most) return;
  loaded_.clear();
  count_ = 0;
}

code_address module_table::locate(const process_key& process, std::uint64_t address,
                                  std::uint64_t before) const {
  const auto of_process = loaded_.find(process);
  const loaded_module* const found =
      of_process != loaded_.end() ? of_process->second.find(address - before) : nullptr;
  return found != nullptr ? code_address{address, found->identity, found->bias}
                          : code_address{address};
}

}  // namespace evtrace::inline v1::decode
