#pragma once

#include <evtrace/session.hpp>

#include "every_type.hpp"

inline void record_awkward_values(const std::string& path, bool self_describing = false) {
  evtrace::session session{{.path = path, .self_describing = self_describing}};
  session.enable_all();
  Scalars scalars{};
  scalars.u64 = UINT64_MAX;
  scalars.i8 = -5;
  scalars.f32 = 1.5;
  scalars.f64 = std::numeric_limits<double>::quiet_NaN();
  scalars.colour = Colour::blue;
  scalars.access = Access::read | Access::write;
  scalars.port = 443;
  scalars.when += std::chrono::seconds{86400};
  Sequences sequences{};
  sequences.view = "=cmd|' /C calc'!A0";
  sequences.owned = "a,\"b\"\r\n\x1B[31m\xFF";
  sequences.utf16 = u"wide";
  sequences.colours = {Colour::red, Colour::green};
  sequences.points = {{1, 2.5}, {-3, 4}};
  const evtrace::activity_scope activity;
  Counted::write(scalars, activity.id());
  Counted::write(sequences);
  Terminated::write(sequences);
}
