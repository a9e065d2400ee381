#pragma once

#include <vector>

#include "sdk/shm/control_layout.hpp"

namespace evtrace::inline v1::collect {

struct session_filter {
  std::vector<detail::filter_rule> rules{};
  std::vector<std::uint32_t> processes{};  ///< Empty: all.
  std::uint32_t pid_namespace = 0;         ///< Of those; 0: any.
};

/// Throws if the filter is more than a slot holds.
void check_size(const session_filter& filter);

/// One caller at a time. Writers notice once the generation is raised.
void store_filter(const detail::slot_view& session, const session_filter& filter);
session_filter load_filter(const detail::slot_view& session);

/// The rule that chooses events by name, or else one of another kind.
detail::filter_rule event_choice_of(const session_filter& filter);

/// Puts the rule in place of those for the same provider or pattern.
void replace_rule(session_filter& filter, const detail::filter_rule& rule);
void remove_rules_like(session_filter& filter, const detail::filter_rule& rule);

}  // namespace evtrace::inline v1::collect
