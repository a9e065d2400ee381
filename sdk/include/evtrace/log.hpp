#pragma once

#include <cstdarg>
#include <evtrace/detail/log_scope.hpp>
#include <evtrace/detail/log_statement.hpp>

/// Statements less important than this level, a name or a number, are left out of the binary.
#ifndef EVTRACE_LOG_LEVEL
#define EVTRACE_LOG_LEVEL 255
#endif

/// EVTRACE_LOG(Provider, info, "opened %s in %.2f ms", path, elapsed);
/// The arguments are evaluated only while it is enabled, and formatted only by the reader.
#define EVTRACE_LOG(Provider, level, ...) EVTRACE_DETAIL_LOG(Provider, level, 0, __VA_ARGS__)

/// The same, with keywords that the provider declares.
#define EVTRACE_LOG_KEYWORDS(Provider, level, wanted, ...)                                \
  do {                                                                                    \
    static_assert(                                                                        \
        ::evtrace::detail::are_usable(wanted, static_cast<Provider*>(nullptr)),           \
        "evtrace: a statement's keywords are bits that an event could have, and a named " \
        "one must be in its provider's info.keywords");                                   \
    EVTRACE_DETAIL_LOG(Provider, level, ::evtrace::keywords{wanted}.mask(), __VA_ARGS__); \
  } while (false)

/// Logs, at level verbose, the entry to the enclosing scope and the exit from it.
#define EVTRACE_SCOPE(Provider) \
  EVTRACE_NAMED_SCOPE(EVTRACE_DETAIL_JOIN(evtrace_scope_, __LINE__), Provider, "")

/// EVTRACE_NAMED_SCOPE(scope, Provider, "n=%d", n); ... return scope.leave(result);
#define EVTRACE_NAMED_SCOPE(variable, Provider, ...)                                        \
  EVTRACE_DETAIL_STATEMENT(variable, Provider, verbose, 0, enter, __VA_ARGS__);             \
  const std::uint64_t EVTRACE_DETAIL_JOIN(variable, _checked) =                             \
      ::evtrace::detail::check_statement(EVTRACE_DETAIL_JOIN(variable, _statement)::where); \
  if (EVTRACE_DETAIL_JOIN(variable, _checked) != 0) {                                       \
    EVTRACE_DETAIL_WRITE(EVTRACE_DETAIL_JOIN(variable, _statement),                         \
                         EVTRACE_DETAIL_JOIN(variable, _checked), __VA_ARGS__);             \
  }                                                                                         \
  ::evtrace::detail::traced_scope<Provider, EVTRACE_DETAIL_JOIN(variable, _place),          \
                                  EVTRACE_DETAIL_COMPILED(verbose)>                         \
      variable{EVTRACE_DETAIL_JOIN(variable, _checked) != 0}

#define EVTRACE_DETAIL_PASTE(a, b) a##b
#define EVTRACE_DETAIL_JOIN(a, b) EVTRACE_DETAIL_PASTE(a, b)
#define EVTRACE_DETAIL_COMPILED(name) \
  (static_cast<int>(::evtrace::level::name) <= ::evtrace::detail::levels::compiled)

#define EVTRACE_DETAIL_STATEMENT(prefix, Provider, name, mask, role, format, ...)                 \
  using EVTRACE_DETAIL_JOIN(prefix, _function) = ::evtrace::detail::enclosing_function<__func__>; \
  struct EVTRACE_DETAIL_JOIN(prefix, _place) {                                                    \
    static consteval ::evtrace::detail::statement_place get() {                                   \
      return {format,                                                                             \
              __FILE__,                                                                           \
              EVTRACE_DETAIL_JOIN(prefix, _function)::text(),                                     \
              __LINE__,                                                                           \
              ::evtrace::level::name,                                                             \
              mask,                                                                               \
              ::evtrace::detail::statement_role::role};                                           \
    }                                                                                             \
  };                                                                                              \
  using EVTRACE_DETAIL_JOIN(prefix, _statement) = ::evtrace::detail::statement<                   \
      Provider, EVTRACE_DETAIL_JOIN(prefix, _place), EVTRACE_DETAIL_COMPILED(name),               \
      decltype(::evtrace::detail::types_of(format __VA_OPT__(, ) __VA_ARGS__))>

#define EVTRACE_DETAIL_WRITE(Statement, checked, format, ...) \
  Statement::signature::write(Statement::where, checked __VA_OPT__(, ) __VA_ARGS__)

#define EVTRACE_DETAIL_LOG(Provider, name, mask, ...)                                \
  do {                                                                               \
    EVTRACE_DETAIL_STATEMENT(evtrace_log, Provider, name, mask, plain, __VA_ARGS__); \
    if constexpr (evtrace_log_statement::compiled) {                                 \
      if (const std::uint64_t evtrace_checked =                                      \
              ::evtrace::detail::check_statement(evtrace_log_statement::where)) {    \
        EVTRACE_DETAIL_WRITE(evtrace_log_statement, evtrace_checked, __VA_ARGS__);   \
      }                                                                              \
    }                                                                                \
  } while (false)

namespace evtrace::inline v1 {
namespace detail {
namespace levels {
using enum level;
// Not inline: each file has its own. The macro is a level or a number.
constexpr int compiled = static_cast<int>(EVTRACE_LOG_LEVEL);  // NOLINT(*-redundant-casting)
}  // namespace levels

template <level Level, std::uint64_t Keywords>
struct formatted_place {
  static consteval statement_place get() { return {"%s", "", "", 0, Level, Keywords}; }
};

EVTRACE_DETAIL_HIDDEN [[gnu::format(printf, 2, 0)]] void write_formatted(
    site& where, const char* format, va_list arguments) noexcept;

template <class Provider, std::uint64_t Keywords, std::size_t... Level>
EVTRACE_DETAIL_INLINE site& formatted_site(level wanted,
                                           std::index_sequence<Level...> /*levels*/) noexcept {
  const std::array sites{statement<Provider, formatted_place<level{Level}, Keywords>, true,
                                   argument_types<std::string_view>>::where...};
  return *sites[static_cast<std::size_t>(wanted < level::verbose ? wanted : level::verbose)];
}

}  // namespace detail

/// For an existing Log() wrapper. It formats at once, with vsnprintf, so it is slower than a
/// statement, its text cannot be stripped, and it is not for signal handlers.
template <class Provider, std::uint64_t Keywords = 0>
EVTRACE_DETAIL_HIDDEN [[gnu::format(printf, 2, 0)]] void vlog(level importance, const char* format,
                                                              va_list arguments) noexcept {
  static_assert(detail::are_usable(Keywords, static_cast<Provider*>(nullptr)),
                "evtrace: reserved value: vlog's keywords are bits that an event could have");
  detail::site& where =
      detail::formatted_site<Provider, Keywords>(importance, std::make_index_sequence<6>{});
  if (detail::is_enabled(where)) detail::write_formatted(where, format, arguments);
}

}  // namespace evtrace::inline v1
