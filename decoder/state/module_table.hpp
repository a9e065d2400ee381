#pragma once

#include <set>

#include "decoder/events/decoded_event.hpp"
#include "decoder/state/address_map.hpp"

namespace evtrace::inline v1::decode {

struct loaded_module {
  std::uint64_t bias;
  const module_identity* identity;
};

/// Each module once, for as long as the records that point to it.
class module_identities {
 public:
  /// Null beyond the limit.
  const module_identity* keep(module_identity identity) {
    if (const auto known = all_.find(identity); known != all_.end()) return &*known;
    return all_.size() < most ? &*all_.insert(std::move(identity)).first : nullptr;
  }

  static constexpr std::size_t most = 1 << 18;

 private:
  std::set<module_identity> all_;
};

/// Follows which modules each process on Linux has loaded.
class module_table {
 public:
  /// From a ModuleLoad record.
  void learn(const decoded_event& event);

  /// `before`: how far before the address the instruction of interest lies.
  [[nodiscard]] code_address locate(const process_key& process, std::uint64_t address,
                                    std::uint64_t before) const;

 private:
  module_identities identities_;
  std::map<process_key, address_map<loaded_module>> loaded_;
  std::size_t count_ = 0;
};

}  // namespace evtrace::inline v1::decode
