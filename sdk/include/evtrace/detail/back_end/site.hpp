#pragma once

#include <atomic>
#include <cstdint>
#include <evtrace/detail/config.hpp>
#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/event_info.hpp>

namespace evtrace::inline v1::detail {

/// One bit for each trace session that can run at once.
using session_set = std::uint32_t;
inline constexpr std::size_t session_slots = 32;

/// Counts changes to sessions and filters, in its upper 32 bits.
using generation_word = std::atomic<std::uint64_t>;

/// A static member, which an OpenMP region may use without naming it.
struct generation {
  /// Until the first event, points to a word that no site agrees with.
  EVTRACE_DETAIL_HIDDEN static std::atomic<const generation_word*> current;

  [[nodiscard]] EVTRACE_DETAIL_ALWAYS_INLINE static std::uint64_t now() noexcept {
    return current.load(std::memory_order_acquire)->load(std::memory_order_relaxed);
  }
};

/// One type of event, or one log statement, in one binary.
struct site {
  /// The generation at which the filters were last evaluated, or-ed with the sessions that matched.
  std::atomic<std::uint64_t> verdict{0};
  std::uint64_t key = 0;
  const schema_header* provider = nullptr;
  const schema_header* own_schema = nullptr;  ///< Of a statement or an undeclared event.
  event_descriptor descriptor{};
  std::atomic<session_set> with_stack{0};
  std::atomic<std::uint32_t> missed{0};  ///< Events from before the runtime folder could be used.
  event_role role = event_role::plain;
#ifdef _WIN32
  std::atomic<struct registration*> registered{nullptr};
  std::atomic<const char*> metadata{nullptr};  ///< TraceLogging's, of an undeclared event.
#endif

  /// A site without a key stands for statements. It is only asked, and never written.
  [[nodiscard]] bool is_statement() const noexcept {
    return key == 0 || (own_schema != nullptr && own_schema->kind != schema_kind::undeclared_event);
  }

  /// 0: disabled. Up to UINT32_MAX: the sessions to write to. Above: the verdict is out of date.
  [[nodiscard]] EVTRACE_DETAIL_ALWAYS_INLINE std::uint64_t check() const noexcept {
    return verdict.load(std::memory_order_acquire) ^ generation::now();
  }
};

enum class purpose : bool { ask, write };

/// Evaluates the filters again and publishes the site's schema. When writing, a session that wants
/// the event but cannot be reached is left out of the result, and counts the event as lost.
EVTRACE_DETAIL_HIDDEN session_set refresh(site& where, purpose why) noexcept;

EVTRACE_DETAIL_INLINE session_set sessions_for(site& where, std::uint64_t checked,
                                               purpose why) noexcept {
  if (checked > UINT32_MAX) [[unlikely]]
    return refresh(where, why);
  return static_cast<session_set>(checked);
}

/// What check() gives, but 0 whenever no session wants the event.
EVTRACE_DETAIL_INLINE std::uint64_t check_wanted(site& where) noexcept {
  const std::uint64_t checked = where.check();
  if (checked == 0) [[likely]]
    return 0;
  return sessions_for(where, checked, purpose::ask) != 0 ? checked : 0;
}

EVTRACE_DETAIL_INLINE bool is_enabled(site& where) noexcept { return check_wanted(where) != 0; }

}  // namespace evtrace::inline v1::detail
