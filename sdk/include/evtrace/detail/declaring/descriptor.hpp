#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/detail/declaring/conventions.hpp>
#include <evtrace/detail/declaring/provider_schema.hpp>

namespace evtrace::inline v1 {

template <class Derived, class... Events>
struct provider;

namespace detail {

template <class... Events>
struct declared_events {
  static constexpr std::size_t count = sizeof...(Events);
  static constexpr std::array<const event_info*, sizeof...(Events)> infos{&Events::info...};
  static constexpr std::array<std::string_view, sizeof...(Events)> names{event_name<Events>()...};
};

/// The task of the first Start with this stem, or 0 if there is none.
template <class Provider, class... Events>
consteval std::uint16_t task_of_start(std::string_view stem,
                                      const provider<Provider, Events...>* /*base*/) {
  using all = boost::mp11::mp_rename<events_of<Events...>, declared_events>;
  std::uint32_t first = UINT32_MAX;
  std::uint16_t task = 0;
  for (std::size_t i = 0; i < all::count; ++i) {
    const event_info& info = *all::infos[i];
    const std::uint32_t order = std::uint32_t{info.id} << 8 | info.version;
    if (implied_opcode(all::names[i], info.opcode.value) != opcode::start ||
        without_suffix(all::names[i], "Start") != stem || order > first)
      continue;
    first = order;
    task = info.task.value != 0 ? info.task.value : implicit_task(info.id);
  }
  return task;
}

/// As the provider's manifest has it.
template <class Provider, class Event>
consteval event_descriptor descriptor_of() {
  constexpr const event_info& info = Event::info;
  event_descriptor result{.id = info.id,
                          .version = info.version,
                          .channel = static_cast<std::uint8_t>(info.channel),
                          .level = static_cast<std::uint8_t>(info.level),
                          .opcode = info.opcode.value,
                          .task = info.task.value,
                          .keywords = info.keywords.mask()};
  if constexpr (!embeds_manifest<Provider>) {
    result.keywords |= channel_keyword(info.channel);
    if constexpr (Provider::info.eventsource_conventions) {
      constexpr std::uint8_t code = implied_opcode(event_name<Event>(), info.opcode.value);
      result.opcode = code;
      if constexpr (code == opcode::stop && info.task.value == 0) {
        result.task = task_of_start(without_suffix(event_name<Event>(), "Stop"),
                                    static_cast<Provider*>(nullptr));
      }
      if (result.task == 0) result.task = implicit_task(info.id);
    }
  }
  return result;
}

template <class Provider, class Event>
EVTRACE_DETAIL_HIDDEN inline constinit site event_site{
    .key = type_key(schema_access::of<Provider>().hash, Event::info.id, Event::info.version),
    .provider = &schema_access::of<Provider>(),
    .descriptor = descriptor_of<Provider, Event>(),
    .role = listed<Event>::role};

}  // namespace detail
}  // namespace evtrace::inline v1
