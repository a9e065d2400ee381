#pragma once

#include <map>
#include <mutex>
#include <set>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// Counts the events that had no schema, or did not fit theirs. Any thread may add one.
class schema_gaps {
 public:
  /// evtrace writes each payload together with its schema, so only damage can make the two differ.
  static bool is_likely_in(const event_type& type) {
    return type.is_from_windows || type.missing != missing_schema::none;
  }

  /// The resolver decodes and adds the likely ones, or all. This is for those of the others that a
  /// consumer decodes anyway.
  void add_if_unchecked(const decoded_event& event) {
    if (!event.fits() && !are_all_checked && !is_likely_in(*event.type)) [[unlikely]]
      add(event);
  }

  void add(const decoded_event& event) {
    if (event.schema->fields_known ? !event.fits() : event.type->missing != missing_schema::none)
      count(event);
  }

  /// One for each kind of gap.
  [[nodiscard]] std::vector<std::string> warnings() const;

  bool are_all_checked = false;

 private:
  struct tally {
    std::uint64_t count = 0;
    std::string detail{};
    moment first{};
  };

  struct lacking_events {
    std::uint64_t count = 0;
    std::set<std::pair<std::uint16_t, std::uint8_t>> ids_and_versions;
  };

  void count(const decoded_event& event);
  void add_unknown_versions(std::vector<std::string>& lines) const;

  std::mutex mutex_;
  std::uint64_t without_format_ = 0;
  std::map<guid, tally> without_manifest_;                 ///< With the provider's name.
  std::map<std::string, lacking_events> not_in_manifest_;  ///< By the provider's name.
  std::map<const event_schema*, tally> without_layout_;    ///< With the version.
  std::map<const event_schema*, tally> misfits_;           ///< With the place of the first.
};

}  // namespace evtrace::inline v1::decode
