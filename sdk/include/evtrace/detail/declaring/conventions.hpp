#pragma once

#include <evtrace/detail/declaring/declaration_rules.hpp>

// What EventSource infers from an event's name and id.
namespace evtrace::inline v1::detail {

/// A name that is only the suffix keeps it.
constexpr std::string_view without_suffix(std::string_view name, std::string_view suffix) {
  if (name.size() > suffix.size() && name.ends_with(suffix)) name.remove_suffix(suffix.size());
  return name;
}

constexpr std::uint8_t implied_opcode(std::string_view name, std::uint8_t declared) {
  if (declared != opcode::info) return declared;
  if (without_suffix(name, "Start").size() != name.size()) return opcode::start;
  return without_suffix(name, "Stop").size() != name.size() ? opcode::stop : opcode::info;
}

constexpr std::uint16_t implicit_task(std::uint16_t id) {
  return static_cast<std::uint16_t>(eventsource_message_task - id);
}

}  // namespace evtrace::inline v1::detail
