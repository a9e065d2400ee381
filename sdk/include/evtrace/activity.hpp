#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <evtrace/guid.hpp>

namespace evtrace::inline v1 {

/// The id that this thread's events carry. All zeros outside any activity.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN guid current_activity() noexcept;

/// An id that no other call gives, in this process or another.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN guid new_activity_id() noexcept;

namespace detail {
/// Returns the id that it replaces.
EVTRACE_DETAIL_HIDDEN guid exchange_activity(const guid& id) noexcept;
}  // namespace detail

/// Gives this thread's events an activity id until the end of the scope. A scope stays on its
/// thread: to carry an activity to another, end the scope and open one there with the same id().
class activity_scope {
 public:
  /// Starts a new activity.
  activity_scope() noexcept : activity_scope{new_activity_id()} {}

  /// Resumes one.
  explicit activity_scope(const guid& id) noexcept
      : id_{id}, parent_{detail::exchange_activity(id)} {}

  activity_scope(const activity_scope&) = delete;
  activity_scope& operator=(const activity_scope&) = delete;
  ~activity_scope() { detail::exchange_activity(parent_); }

  [[nodiscard]] const guid& id() const noexcept { return id_; }

  /// The activity that this one interrupted: the related id to give its Start event.
  [[nodiscard]] const guid& parent() const noexcept { return parent_; }

 private:
  guid id_;
  guid parent_;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
