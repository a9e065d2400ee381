#pragma once

#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {

/// The keys of a schema's fields, quoted, with their colons, and without repeats.
std::vector<std::string> json_keys(const event_schema& schema);

/// The event's fields as members of an object, without its braces.
void append_json_fields(text_buffer& out, const decoded_event& event,
                        std::span<const std::string> keys, value_formatter& values);

/// Those of the members "stack", "missing_from" and "payload" that the event has, for an object
/// that has been begun in `out`.
void append_json_extras(text_buffer& out, const decoded_event& event);

/// `,"units":{...}` for the durations among the fields, or nothing.
std::string json_units(const decoded_event& event);

/// Whether those may differ between its events.
bool units_vary(const event_schema& schema);

}  // namespace evtrace::inline v1::decode
