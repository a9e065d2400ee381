#pragma once

#include <evtrace/detail/statements/statement.hpp>
#include <exception>

namespace evtrace::inline v1::detail {

/// A scope's other statements stand at the place of its entry.
template <class Entry, statement_role Role, class... Result>
struct exit_place {
  static consteval statement_place get() {
    statement_place place = Entry::get();
    place.role = Role;
    place.format = "";
    place.format_is_constant = true;
    ((place.format = result_format<std::remove_cv_t<Result>>()), ...);
    return place;
  }
};

template <class Entry>
class traced_scope;

/// Writes the exit of a scope whose entry was written. A literal type, for constexpr functions.
template <class Provider, class Entry, bool Compiled>
class traced_scope<statement<Provider, Entry, Compiled>> {
 public:
  EVTRACE_DETAIL_HIDDEN constexpr explicit traced_scope(bool entered) noexcept
      : exceptions_at_entry_{entered ? std::uncaught_exceptions() : not_entered} {}
  traced_scope(const traced_scope&) = delete;
  traced_scope& operator=(const traced_scope&) = delete;

  EVTRACE_DETAIL_HIDDEN constexpr ~traced_scope() {
    if (exceptions_at_entry_ != not_entered) [[unlikely]]
      write_plain_exit(exceptions_at_entry_);
  }

  /// Writes the exit now, with the result if its type can be logged, and passes the result on.
  template <class T>
  EVTRACE_DETAIL_HIDDEN constexpr T leave(T&& result) {
    if constexpr (*result_format<std::remove_cvref_t<T>>() != '\0') {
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
    typed_statement<Provider, exit_place<Entry, Role, Result...>, Compiled,
                    parameter<Result>...>::write(0, nullptr, result...);
  }

  EVTRACE_DETAIL_HIDDEN EVTRACE_DETAIL_NOINLINE static void write_plain_exit(
      int exceptions_at_entry) noexcept {
    if (std::uncaught_exceptions() > exceptions_at_entry) {
      write_exit<statement_role::leave_by_exception>();
    } else {
      write_exit<statement_role::leave>();
    }
  }

  int exceptions_at_entry_;
};

}  // namespace evtrace::inline v1::detail
