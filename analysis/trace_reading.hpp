#pragma once

#include <functional>

#include "decoder/events/decoded_event.hpp"
#include "decoder/filter/selection.hpp"

namespace evtrace::inline v1::analysis {

using decode::decoded_event;
using decode::event_visitor;
using decode::selection;

/// Each call goes through all events from the first. A kept_event lasts as long as the reading.
using trace_reading = std::function<void(const event_visitor&)>;

}  // namespace evtrace::inline v1::analysis
