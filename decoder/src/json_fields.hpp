#pragma once

#include "value_text.hpp"

namespace evtrace::inline v1::decode {

/// The keys of a schema's fields, quoted, with their colons, and without repeats.
std::vector<std::string> json_keys(const event_schema& schema);

/// The event's fields as members of an object, without its braces. Returns whether there were any.
bool append_json_fields(text_buffer& out, const decoded_event& event,
                        std::span<const std::string> keys, value_formatter& values);

/// The member "stack", after a comma if `follows`, if the event has one.
void append_json_stack(text_buffer& out, const decoded_event& event, bool follows);

}  // namespace evtrace::inline v1::decode
