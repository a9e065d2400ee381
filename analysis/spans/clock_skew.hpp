#pragma once

#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// What to add to the times of a child, given a parent that has been placed already. On one clock
/// they move together. On another, a child that does not fit goes to the middle of its parent, as
/// if the way there took as long as the way back. A longer child only cannot begin first.
inline nanoseconds shift_for(const span& child, const span& parent) {
  if (child.clock == parent.clock) return parent.shift;
  if (!parent.ran_throughout() || !child.ran_throughout()) return 0;
  const nanoseconds early_by = parent.time.start - child.time.start;
  const nanoseconds room = parent.time.length() - child.time.length();
  if (room < 0) return std::max<nanoseconds>(early_by, 0);
  return early_by <= 0 && child.time.end <= parent.time.end ? 0 : early_by + room / 2;
}

inline void move_by(span& moved, nanoseconds shift) {
  moved.time = {moved.time.start + shift, moved.time.end + shift};
  moved.shift += shift;
}

}  // namespace evtrace::inline v1::analysis
