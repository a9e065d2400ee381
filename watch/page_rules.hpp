#pragma once

#include <set>

#include "watch/watched_range.hpp"

namespace evtrace::inline v1::watching {

/// Why page protection cannot serve a range, or nothing. Other watches hold `protected_pages`.
std::string objection_to_pages(const request& range,
                               const std::set<std::uintptr_t>& protected_pages);

}  // namespace evtrace::inline v1::watching
