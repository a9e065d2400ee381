#pragma once

#include <map>
#include <set>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// Follows which modules each process has loaded.
class module_table {
 public:
  /// From a ModuleLoad record.
  void learn(const decoded_event& event);

  /// `before`: how far before the address the instruction of interest lies.
  [[nodiscard]] code_address locate(const process_key& process, std::uint64_t address,
                                    std::uint64_t before) const;

 private:
  struct loaded_module {
    std::uint64_t start;
    std::uint64_t bias;
    const module_identity* identity;
  };

  std::set<module_identity> identities_;
  /// By process and end.
  std::map<std::pair<process_key, std::uint64_t>, loaded_module> loaded_;
};

}  // namespace evtrace::inline v1::decode
