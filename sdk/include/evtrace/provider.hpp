#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <boost/mp11/set.hpp>
#include <evtrace/capture_state.hpp>
#include <evtrace/detail/back_end/field_writer.hpp>
#include <evtrace/detail/declaring/descriptor.hpp>
#include <evtrace/detail/wire/field_encoding.hpp>

namespace evtrace::inline v1 {
namespace detail {

template <class Provider, class Event>
EVTRACE_DETAIL_HIDDEN inline constinit site event_site{
    .key = type_key(schema_access::of<Provider>().hash, Event::info.id, Event::info.version),
    .provider = &schema_access::of<Provider>(),
    .descriptor = descriptor_of<Provider, Event>()};

/// For an event that says itself what its payload is.
template <states_payload Event>
struct stated_writer {
  EVTRACE_DETAIL_HIDDEN [[gnu::noinline, gnu::flatten]] static void write(
      site& where, std::uint64_t checked, const Event& event) noexcept {
    write_usual<stated_writer, const Event&>(where, checked, event);
  }

  EVTRACE_DETAIL_HIDDEN [[gnu::noinline]] static void write_generally(
      site& where, const Event& event, const guid* related_activity) noexcept {
    write_payload(where, related_activity, payload(event));
  }

  EVTRACE_DETAIL_INLINE static auto payload(const Event& event) noexcept {
    return event.template evtrace_payload<wire>();
  }
};

template <string_form Form, class Event, template <class...> class List, class... Member,
          class... Related>
EVTRACE_DETAIL_INLINE void write_members(site& where, const Event& original,
                                         List<Member...> /*members*/,
                                         const Related&... related) noexcept {
  const std::uint64_t checked = where.check();
  if (checked == 0) [[likely]]
    return;
  // Only a copy is taken apart, so a disabled event need not be built in memory.
  [[maybe_unused]] const std::conditional_t<std::is_trivially_copy_constructible_v<Event> &&
                                                sizeof(Event) <= 128,
                                            Event, const Event&> event = original;
  using writer = field_writer<field_encoder<Form>, member_type<Member>...>;
  if constexpr (states_payload<Event> && sizeof...(Related) == 0) {
    stated_writer<Event>::write(where, checked, event);
  } else if constexpr (states_payload<Event>) {
    stated_writer<Event>::write_generally(where, event, &related...);
  } else if constexpr (sizeof...(Related) == 0) {
    writer::write(where, checked, event.*Member::pointer...);
  } else {
    writer::write_generally(where, event.*Member::pointer..., &related...);
  }
  asm("");  // No tail call, or a stack would lack the caller's frame.
}

}  // namespace detail

/// The base of a provider: `struct Mine : evtrace::provider<Mine, Events...> { info... };`
/// Every function may be called at any time, from any thread and from a signal handler.
template <class Derived, class... Events>
struct provider {
  /// Whether any trace session wants this event now.
  template <class Event>
  [[nodiscard]] EVTRACE_DETAIL_INLINE static bool enabled() noexcept {
    return detail::is_enabled(site_of<Event>());
  }

  template <class Event>
  EVTRACE_DETAIL_INLINE static void write(const Event& event) noexcept {
    detail::write_members<Derived::info.strings>(site_of<Event>(), event,
                                                 detail::members_of<Event>{});
  }

  /// Also records the activity that caused the current one.
  template <class Event>
  EVTRACE_DETAIL_INLINE static void write(const Event& event,
                                          const guid& related_activity) noexcept {
    detail::write_members<Derived::info.strings>(site_of<Event>(), event,
                                                 detail::members_of<Event>{}, related_activity);
  }

  /// The low-level write: the descriptors, joined, are the payload that Event's template describes.
  template <class Event>
  EVTRACE_DETAIL_HIDDEN static void write_data(std::span<const event_data> payload) noexcept {
    detail::site& where = site_of<Event>();
    detail::write_payload(where, nullptr, detail::descriptors_part{payload});
  }

 private:
  friend struct detail::schema_access;

  EVTRACE_DETAIL_HIDDEN static constexpr const detail::schema_header& evtrace_schema() noexcept {
    static_assert(std::is_same_v<decltype(Derived::info), const provider_info>,
                  "evtrace: a provider declares static constexpr evtrace::provider_info info");
    static_assert(
        boost::mp11::mp_all<std::bool_constant<detail::declares_event_info<Events>>...>::value,
        "evtrace: an event declares static constexpr evtrace::event_info info");
    return detail::provider_schema<Derived, Events...>;
  }

  template <class Event>
  EVTRACE_DETAIL_INLINE static detail::site& site_of() noexcept {
    static_assert(boost::mp11::mp_set_contains<boost::mp11::mp_list<Events...>, Event>::value,
                  "evtrace: this event is not one of this provider's; list it in "
                  "evtrace::provider<Provider, Events...>");
    return detail::event_site<Derived, Event>;
  }

  // Checks the declaration, and keeps its schema in the binary, even if nothing is ever written.
  EVTRACE_DETAIL_HIDDEN [[gnu::used, gnu::retain]] static const void* keep_schema() noexcept {
    if constexpr (requires { Derived::on_capture_state(); }) {
      return &detail::capture_hook_of<Derived>;
    } else {
      return &evtrace_schema();
    }
  }
};

}  // namespace evtrace::inline v1

/// Like Provider::write(event), but the event's expression is evaluated only while it is enabled.
#define EVTRACE_WRITE(Provider, ...)                                                  \
  do {                                                                                \
    if (Provider::template enabled<::std::remove_cvref_t<decltype(__VA_ARGS__)>>()) { \
      Provider::write(__VA_ARGS__);                                                   \
    }                                                                                 \
  } while (false)

#include <evtrace/detail/header_end.hpp>
