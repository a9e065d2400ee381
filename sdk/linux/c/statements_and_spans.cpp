#include <evtrace/evtrace.h>

#include <evtrace/detail/declaring/span_events.hpp>
#include <evtrace/detail/back_end/back_end.hpp>
#include <evtrace/detail/statements/at_once.hpp>

#include "sdk/linux/c/sites.hpp"

namespace evtrace::inline v1::detail {
namespace {

/// An evtrace_span. evtrace.h knows its first two words.
struct c_span {
  site* stop;  ///< Null unless the Stop is due.
  std::uint32_t has_id;
  std::uint32_t is_bound;
  span_state state;
};
static_assert(sizeof(c_span) == sizeof(evtrace_span));

struct c_scope {
  scope_place place;
  guid outer;
};

struct c_statement_writer {
  [[gnu::noinline]] static void write_generally(site& where, const c_payload& arguments,
                                                const guid* related_activity) noexcept {
    write_payload(where, related_activity, arguments);
  }
  static const c_payload& payload(const c_payload& arguments) noexcept { return arguments; }
};

template <binding Bound>
void start_c_span(site& where, span_state& span, const c_payload& fields) {
  if (!try_start_quickly<Bound>(where, span, fields))
    start_span(where, span, Bound, nullptr, any_payload{fields});
}

template <binding Bound>
void stop_c_span(const c_span& span) {
  const value_part<span_end> how{span_end::normally};
  if (!try_stop_quickly<Bound>(*span.stop, span.state, how))
    stop_span(*span.stop, span.state, Bound, any_payload{how});
}

}  // namespace
}  // namespace evtrace::inline v1::detail

namespace sdk = evtrace::detail;

void evtrace_detail_log(evtrace_detail_site* site, const char* format, ...) noexcept {
  auto& prepared = sdk::prepared_of<sdk::formatted_c_site>(*site);
  if (!prepared.plan.is_usable) [[unlikely]]
    return sdk::write_unfit_format(prepared.where, format);
  va_list arguments;
  va_start(arguments, format);
  const sdk::c_payload payload{prepared.plan, arguments};
  va_end(arguments);
  if (const std::uint64_t checked = prepared.where.check())
    sdk::write_usual<sdk::c_statement_writer, const sdk::c_payload&>(prepared.where, checked, payload);
}

void evtrace_detail_start(evtrace_span* span, int bound, evtrace_detail_site* site,
                          const char* format, ...) noexcept {
  auto& prepared = sdk::prepared_of<sdk::formatted_c_site>(*site);
  va_list arguments;
  va_start(arguments, format);
  const sdk::c_payload fields{prepared.plan, arguments};
  va_end(arguments);
  sdk::c_span started{prepared.stop, 1, bound != 0 ? 1U : 0U, {}};
  (bound != 0 ? sdk::start_c_span<sdk::binding::thread>
              : sdk::start_c_span<sdk::binding::none>)(prepared.where, started.state, fields);
  *span = std::bit_cast<evtrace_span>(started);
}

void evtrace_detail_stop(evtrace_span* span) noexcept {
  const auto open = std::bit_cast<sdk::c_span>(*span);
  span->opaque[0] = 0;
  open.is_bound != 0 ? sdk::stop_c_span<sdk::binding::thread>(open)
                     : sdk::stop_c_span<sdk::binding::none>(open);
}

void evtrace_detail_stand_for_parent(evtrace_span* span) noexcept {
  sdk::c_span over{nullptr, 1, 0, {}};
  over.state.id = sdk::peek_activity<sdk::binding::none>();
  *span = std::bit_cast<evtrace_span>(over);
}

evtrace_activity evtrace_span_activity(const evtrace_span* span) noexcept {
  if (span->opaque[1] == 0) return evtrace_current_activity();
  return std::bit_cast<evtrace_activity>(std::bit_cast<sdk::c_span>(*span).state.id);
}

evtrace_activity evtrace_current_activity() noexcept {
  return std::bit_cast<evtrace_activity>(evtrace::current_activity());
}

evtrace_activity evtrace_new_activity() noexcept {
  return std::bit_cast<evtrace_activity>(evtrace::new_activity_id());
}

evtrace_scope evtrace_scope_enter(evtrace_activity activity) noexcept {
  sdk::c_scope scope{};
  scope.outer = sdk::open_scope(std::bit_cast<evtrace::guid>(activity), scope.place);
  return std::bit_cast<evtrace_scope>(scope);
}

void evtrace_scope_leave(evtrace_scope* scope) noexcept {
  const auto open = std::bit_cast<sdk::c_scope>(std::exchange(*scope, {}));
  sdk::close_scope(open.place, open.outer);
}
