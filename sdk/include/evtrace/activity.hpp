#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <evtrace/guid.hpp>
#include <string>

namespace evtrace::inline v1 {

/// The id that this thread's events carry. All zeros outside any activity.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN guid current_activity() noexcept;

/// An id that no other call gives, in this process or another.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN guid new_activity_id() noexcept;

namespace detail {

/// Which of which thread's open scopes one is.
struct scope_place {
  void* thread;
  std::uint32_t mark;
  std::uint32_t level;
};

/// Makes `id` the thread's activity, and returns the one that it replaces.
EVTRACE_DETAIL_HIDDEN guid open_scope(const guid& id, scope_place& place) noexcept;

/// On its own thread, this takes along the scopes that were opened since, whose closing then does
/// nothing: a longjmp may have left them, or a coroutine that has suspended.
EVTRACE_DETAIL_HIDDEN void close_scope(const scope_place& place, const guid& parent) noexcept;

/// Stores 55 characters. False if the activity is in no trace.
EVTRACE_DETAIL_HIDDEN bool spell_traceparent(const guid& activity, char* header) noexcept;

EVTRACE_DETAIL_HIDDEN inline std::string traceparent_of(const guid& activity) {
  std::array<char, 55> header{};
  return {header.data(), spell_traceparent(activity, header.data()) ? header.size() : 0};
}

}  // namespace detail

/// The W3C header that makes another program's spans children of this thread's activity. Empty
/// outside any.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN inline std::string current_traceparent() {
  return detail::traceparent_of(current_activity());
}

/// Gives this thread's events an activity id until the end of the scope. To carry an activity to
/// another thread, open a scope there with the same id().
class activity_scope {
 public:
  /// Starts a new activity.
  activity_scope() noexcept : activity_scope{new_activity_id()} {}

  /// Resumes one.
  explicit activity_scope(const guid& id) noexcept
      : id_{id}, parent_{detail::open_scope(id, place_)} {}

  activity_scope(const activity_scope&) = delete;
  activity_scope& operator=(const activity_scope&) = delete;
  ~activity_scope() { detail::close_scope(place_, parent_); }

  [[nodiscard]] const guid& id() const noexcept { return id_; }

  /// The activity that this one interrupted: the related id to give its Start event.
  [[nodiscard]] const guid& parent() const noexcept { return parent_; }

 private:
  detail::scope_place place_{};
  guid id_;
  guid parent_;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
