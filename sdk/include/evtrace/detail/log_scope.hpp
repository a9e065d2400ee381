#pragma once

#include <evtrace/detail/log_statement.hpp>
#include <exception>

namespace evtrace::inline v1::detail {

/// A scope's other statements stand at the place of its entry.
template <class Entry, statement_role Role, class... Result>
struct exit_place {
  static consteval statement_place get() {
    statement_place place = Entry::get();
    place.role = Role;
    place.format = "";
    ((place.format = result_format<Result>()), ...);
    return place;
  }
};

/// Writes the exit of a scope whose entry was written.
template <class Provider, class Entry, bool Compiled>
class traced_scope {
 public:
  EVTRACE_DETAIL_INLINE explicit traced_scope(bool entered) noexcept
      : exceptions_at_entry_{entered ? std::uncaught_exceptions() : not_entered} {}
  traced_scope(const traced_scope&) = delete;
  traced_scope& operator=(const traced_scope&) = delete;

  EVTRACE_DETAIL_INLINE ~traced_scope() {
    if (exceptions_at_entry_ == not_entered) [[likely]]
      return;
    if (std::uncaught_exceptions() > exceptions_at_entry_) {
      write_exit<statement_role::leave_by_exception>();
    } else {
      write_exit<statement_role::leave>();
    }
  }

  /// Writes the exit now, with the result if its type can be logged, and passes the result on.
  template <class T>
  EVTRACE_DETAIL_INLINE T leave(T&& result) {
    if constexpr (result_format<std::remove_cvref_t<T>>() != nullptr) {
      if (exceptions_at_entry_ != not_entered)
        write_exit<statement_role::leave_with_result>(result);
      exceptions_at_entry_ = not_entered;
    }
    return std::forward<T>(result);
  }

 private:
  static constexpr int not_entered = -1;

  template <statement_role Role, class... Result>
  EVTRACE_DETAIL_INLINE static void write_exit(const Result&... result) noexcept {
    using exit = statement<Provider, exit_place<Entry, Role, Result...>, Compiled,
                           argument_types<Result...>>;
    if (const std::uint64_t checked = check_statement(exit::where))
      exit::signature::write(exit::where, checked, result...);
  }

  int exceptions_at_entry_;
};

}  // namespace evtrace::inline v1::detail
