#pragma once

#include <map>
#include <set>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// Counts the events that had no schema, or did not fit theirs.
class schema_gaps {
 public:
  void add(const decoded_event& event) {
    if (event.schema->fields_known ? !event.fits() : event.type->missing != missing_schema::none)
      count(event);
  }

  /// One for each kind of gap.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct tally {
    std::uint64_t count = 0;
    std::string detail{};
  };

  struct lacking_events {
    std::uint64_t count = 0;
    std::set<std::pair<std::uint16_t, std::uint8_t>> ids_and_versions;
  };

  void count(const decoded_event& event);
  void add_unknown_versions(std::vector<std::string>& lines) const;

  std::uint64_t without_format_ = 0;
  std::map<guid, tally> without_manifest_;                 ///< With the provider's name.
  std::map<std::string, lacking_events> not_in_manifest_;  ///< By the provider's name.
  std::map<const event_schema*, tally> without_layout_;    ///< With the version.
  std::map<const event_schema*, tally> misfits_;           ///< With the place of the first.
};

}  // namespace evtrace::inline v1::decode
