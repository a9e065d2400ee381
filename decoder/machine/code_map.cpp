#include "decoder/machine/code_map.hpp"

namespace evtrace::inline v1::decode {

void code_map::load_module(const process_key& process, std::uint64_t start, std::uint64_t size,
                           std::uint64_t bias, module_identity identity) {
  processes_.obtain(process).modules.put(start, size,
                                         {bias, &*identities_.insert(std::move(identity)).first});
}

void code_map::load_method(const process_key& process, std::uint64_t start, std::uint64_t size,
                           std::string name) {
  processes_.obtain(process).methods.put(start, size,
                                         &*method_names_.insert(std::move(name)).first);
}

void code_map::unload_module(const process_key& process, std::uint64_t start) {
  if (process_code* const code = processes_.find(process)) code->modules.erase(start);
}

void code_map::unload_method(const process_key& process, std::uint64_t start) {
  if (process_code* const code = processes_.find(process)) code->methods.erase(start);
}

code_address code_map::locate(const process_key& process, std::uint64_t address,
                              std::uint64_t before) {
  code_address found{address};
  for (const std::uint32_t owner : {process.id, 0U}) {
    const process_code* const code = processes_.find({process.file, owner});
    if (code == nullptr) continue;
    if (const auto* const method = code->methods.find(address - before)) found.method = *method;
    if (const loaded_module* const module = code->modules.find(address - before)) {
      found.module = module->identity;
      found.load_bias = module->bias;
    }
    if (found.module != nullptr || found.method != nullptr) break;
  }
  return found;
}

}  // namespace evtrace::inline v1::decode
