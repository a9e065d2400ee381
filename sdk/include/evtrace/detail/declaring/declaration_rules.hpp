#pragma once

#include <array>
#include <evtrace/detail/ascii.hpp>
#include <evtrace/event_info.hpp>
#include <evtrace/guid.hpp>

// What ETW and EventSource demand of a declaration, as constexpr predicates. They make no span and
// compare no pointer with null: under _GLIBCXX_DEBUG or -fsanitize=undefined, GCC cannot.
namespace evtrace::inline v1::detail {

inline constexpr std::uint16_t manifest_event_id = 0xFFFE;
inline constexpr std::uint16_t eventsource_message_task = 0xFFFE;
inline constexpr int first_session_keyword = 44;

/// The provider's manifest lists channels in this order, and a channel's place gives its bit.
constexpr std::uint64_t channel_keyword(channel target) {
  if (target == channel::none) return 0;
  return std::uint64_t{1} << (63 - (static_cast<int>(target) - static_cast<int>(channel::admin)));
}

constexpr bool is_reserved(level value) {
  return value > level::verbose && static_cast<int>(value) < 16;
}

constexpr bool is_reserved(const opcode& code) {
  const bool yours = code.value >= 10 && code.value < opcode::receive;
  return code.value > opcode::receive || (!yours && !code.name.empty());
}

constexpr bool is_reserved(channel target) {
  return target != channel::none && (target < channel::admin || target > channel::debug);
}

constexpr bool is_reserved(const keywords& set, bool conventions) {
  return set.mask() >> (conventions ? first_session_keyword : 48) != 0;
}

/// Empty, or fit for the XML name of a keyword, task or opcode.
constexpr bool is_plain_name(std::string_view name) {
  for (const char c : name) {
    if (!is_word(c) && c != '-' && c != '.') return false;
  }
  return name.size() <= 255 && (name.empty() || is_letter(name[0]) || name[0] == '_');
}

constexpr bool is_provider_name(std::string_view name) {
  for (const char c : name) {
    if (is_ascii(c) && c < ' ') return false;
    for (const char forbidden : std::string_view{"<>&\"'|\\:?*%#[]"}) {
      if (c == forbidden) return false;
    }
  }
  return !name.empty() && name.size() <= 255;
}

constexpr bool has_plain_names(const keywords& set) {
  for (int bit = 0; bit < 64; ++bit) {
    if (!is_plain_name(set.name(bit))) return false;
    for (int other = 0; other < bit && !set.name(bit).empty(); ++other) {
      if (set.name(other) == set.name(bit)) return false;
    }
  }
  return set.consistent_;
}

constexpr std::optional<guid> provider_guid(const provider_info& info) {
  return info.guid.empty() ? guid::from_name(info.name) : guid::parse(info.guid);
}

template <std::size_t Count>
constexpr keywords all_keywords(keywords declared,
                                const std::array<const event_info*, Count>& events) {
  for (const event_info* event : events) declared |= event->keywords;
  return declared;
}

template <std::size_t Count>
constexpr bool identities_differ(const std::array<const event_info*, Count>& events) {
  // Hashed, because comparing every pair of hundreds of events exceeds Clang's step limit.
  std::array<std::uint32_t, 2 * Count + 1> seen{};
  for (const event_info* event : events) {
    const std::uint32_t identity = (std::uint32_t{event->version} << 16 | event->id) + 1;
    std::size_t at = identity % seen.size();
    for (; seen[at] != 0; at = (at + 1) % seen.size()) {
      if (seen[at] == identity) return false;
    }
    seen[at] = identity;
  }
  return true;
}

/// Whether the named tasks (or opcodes) have one name for each value and one value for each name.
template <class Named, std::size_t Count>
constexpr bool names_agree(const std::array<const event_info*, Count>& events,
                           Named event_info::* member) {
  std::array<const Named*, Count + 1> distinct{};
  std::size_t count = 0;
  for (const event_info* event : events) {
    const Named& named = event->*member;
    if (named.name.empty()) continue;
    std::size_t at = 0;
    for (; at < count && distinct[at]->value != named.value; ++at) {
      if (distinct[at]->name == named.name) return false;
    }
    if (at < count && distinct[at]->name != named.name) return false;
    if (at == count) distinct[count++] = &named;
  }
  return true;
}

/// Whether a task's value is also the implicit task, 65534 - id, of an event without one.
template <std::size_t Count>
constexpr bool collides_with_implicit_task(const std::array<const event_info*, Count>& events) {
  std::uint16_t highest_id = 0;
  for (const event_info* event : events)
    highest_id = event->id > highest_id ? event->id : highest_id;
  for (const event_info* event : events) {
    if (event->task.value + highest_id < eventsource_message_task) continue;
    for (const event_info* other : events) {
      if (other->task.value == 0 && event->task.value + other->id == eventsource_message_task)
        return true;
    }
  }
  return false;
}

}  // namespace evtrace::inline v1::detail
