#pragma once

#include <algorithm>
#include <array>
#include <evtrace/detail/declaring/conventions.hpp>
#include <evtrace/detail/wire/wire_types.hpp>
#include <evtrace/guid.hpp>
#include <span>

#include "sdk/common/fixed_text.hpp"

namespace evtrace::inline v1::detail {

/// Ignores ASCII letter case; `*` stands for any run of characters.
inline bool matches_pattern(std::string_view pattern, std::string_view name) noexcept {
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

template <class T, std::size_t Size>
bool is_listed(const std::array<T, Size>& list, std::size_t count, T value) {
  const auto used = std::span{list}.first(std::min(count, Size));
  return std::ranges::find(used, value) != used.end();
}

enum class rule_kind : std::uint32_t {
  enable,
  enable_alone,  ///< Other rules do not count for its provider.
  disable,       ///< Nor do they beside this, which enables nothing.
  add_stack,     ///< To what other rules enable.
  /// Narrows all others to some events, or all but those.
  choose_events
};

/// Among names of events, this stands for every log statement.
inline constexpr std::string_view all_statements = "@statements";

struct event_label {
  std::uint16_t id = 0;
  bool is_statement = false;
  std::string_view provider{};
  std::string_view name{};
  bool of_span = false;

  /// By a pattern for its name, or for Provider/Name as text and summary print it. A span's
  /// XStart and XStop are also named X.
  [[nodiscard]] bool is_named(std::string_view wanted) const noexcept {
    if (equal_ignoring_case(wanted, all_statements)) return is_statement;
    const std::size_t slash = wanted.find('/');
    return has_name(wanted) ||
           (slash != std::string_view::npos && matches_pattern(wanted.substr(0, slash), provider) &&
            has_name(wanted.substr(slash + 1)));
  }

  [[nodiscard]] bool has_name(std::string_view pattern) const noexcept {
    return matches_pattern(pattern, name) ||
           (of_span &&
            matches_pattern(pattern,
                            without_suffix(name, name.ends_with("Stop") ? "Stop" : "Start")));
  }
};

/// Picks some events of the providers that it names.
struct filter_rule {
  guid provider{};
  std::array<char, 256> pattern{};        ///< A name with `*`; empty to go by `provider`.
  std::array<char, 128> keyword_names{};  ///< Separated by commas; they add to any_keywords.
  std::uint64_t any_keywords = 0;
  std::uint64_t all_keywords = 0;
  std::array<std::uint16_t, 64> event_ids{};
  std::uint16_t event_id_count = 0;
  std::uint8_t exclude_event_ids = 0;
  std::uint8_t level = 0;
  rule_kind kind = rule_kind::enable;
  /// Separated by commas. With any, chooses() judges by these and the ids, and enables() by
  /// neither.
  std::array<char, 256> event_names{};

  [[nodiscard]] bool names(const guid& id, std::string_view name) const noexcept {
    return pattern[0] == '\0' ? provider == id : matches_pattern(padded_text(pattern), name);
  }

  /// The keywords of which an event needs one. `owner.keyword_mask(name)` gives a name's bits.
  template <class Provider>
  [[nodiscard]] std::uint64_t wanted_keywords(const Provider& owner) const {
    std::string_view wanted = padded_text(keyword_names);
    std::uint64_t any = any_keywords == 0 && wanted.empty() ? UINT64_MAX : any_keywords;
    while (!wanted.empty()) any |= owner.keyword_mask(take_item(wanted));
    return any;
  }

  [[nodiscard]] bool adds_stack() const noexcept { return kind == rule_kind::add_stack; }

  /// ETW's rule for level and keywords, and the list of ids: the one rule, for recording and for
  /// decoding.
  template <class Provider>
  [[nodiscard]] bool enables(const Provider& owner, const event_descriptor& event,
                             bool is_statement = false) const {
    if ((level != 0 && event.level > level) || !admits_id(event.id, is_statement)) return false;
    return event.keywords == 0 || ((event.keywords & wanted_keywords(owner)) != 0 &&
                                   (event.keywords & all_keywords) == all_keywords);
  }

  [[nodiscard]] bool has_event_names() const noexcept { return event_names[0] != '\0'; }

  [[nodiscard]] bool chooses(const event_label& event) const noexcept {
    bool listed = lists_id(event.id, event.is_statement);
    for (std::string_view list = padded_text(event_names); !listed && !list.empty();)
      listed = event.is_named(take_item(list));
    return listed != (exclude_event_ids != 0);
  }

  [[nodiscard]] bool admits_id(std::uint16_t id, bool is_statement) const noexcept {
    return event_id_count == 0 || has_event_names() ||
           lists_id(id, is_statement) != (exclude_event_ids != 0);
  }

  /// All log statements share one number, which is no id.
  [[nodiscard]] bool lists_id(std::uint16_t id, bool is_statement) const noexcept {
    return !is_statement && is_listed(event_ids, event_id_count, id);
  }
};

}  // namespace evtrace::inline v1::detail
