#include "sdk/common/filter_rule.hpp"

#include <algorithm>
#include <span>

namespace evtrace::inline v1::detail {
namespace {

template <class T, std::size_t Size>
bool listed(const std::array<T, Size>& list, std::size_t count, T value) {
  const auto used = std::span{list}.first(std::min(count, Size));
  return std::ranges::find(used, value) != used.end();
}

}  // namespace

bool matches_pattern(std::string_view pattern, std::string_view name) noexcept {
  std::size_t in_pattern = 0;
  std::size_t after_star = std::string_view::npos;
  std::size_t star_took = 0;
  for (std::size_t in_name = 0; in_name < name.size();) {
    if (in_pattern < pattern.size() && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_took = in_name;
    } else if (in_pattern < pattern.size() &&
               to_upper(pattern[in_pattern]) == to_upper(name[in_name])) {
      ++in_pattern;
      ++in_name;
    } else if (after_star != std::string_view::npos) {
      in_pattern = after_star;
      in_name = ++star_took;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

bool filter_rule::names(const guid& id, std::string_view name) const noexcept {
  return pattern[0] == '\0' ? provider == id : matches_pattern(padded_text(pattern), name);
}

bool filter_rule::admits_id(std::uint16_t id) const noexcept {
  return event_id_count == 0 || listed(event_ids, event_id_count, id) != (exclude_event_ids != 0);
}

bool filter_head::admits(std::uint32_t process_id) const noexcept {
  return process_count == 0 || listed(processes, process_count, process_id);
}

}  // namespace evtrace::inline v1::detail
