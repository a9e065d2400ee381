#pragma once

#include <evtrace/event_info.hpp>

#include "decoder/events/decoded_event.hpp"
#include "decoder/text/time_text.hpp"
#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::analysis {

/// Whether it tells of something that happened, and not of the file or of other records.
inline bool is_occurrence(const decode::decoded_event& event) {
  return !event.schema->bookkeeping && !event.schema->describes_the_file();
}

inline bool is_sessions_own(const decode::decoded_event& event) {
  return event.provider() == model::session_provider_id;
}

inline bool is_of_program(const decode::decoded_event& event) {
  return is_occurrence(event) && !is_sessions_own(event);
}

inline bool is_record(const decode::decoded_event& event, model::session_event id) {
  return event.header().descriptor.id == static_cast<std::uint16_t>(id) && is_sessions_own(event);
}

/// Level 0 is "always", which says nothing of how bad it is.
inline bool is_warning_or_worse(const etl::record& event) {
  const std::uint8_t stated = event.header.descriptor.level;
  return stated != 0 && stated <= static_cast<std::uint8_t>(level::warning);
}

/// Of an EventsLost record: when the last of them was lost.
inline decode::moment end_of_loss(const decode::decoded_event& mark) {
  const decode::field_value* const until = mark.find("Until");
  const auto filetime = until != nullptr ? static_cast<std::int64_t>(until->bits()) : 0;
  return std::max(mark.record->time, decode::moment{filetime, 99});
}

}  // namespace evtrace::inline v1::analysis
