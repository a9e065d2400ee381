#pragma once

#include "manifest/model/findings.hpp"

namespace evtrace::inline v1::model {

/// Works out each event's descriptor and display texts from the names that it refers to, as mc.exe
/// does.
void resolve(provider& owner, findings& found);

/// What people call the event: its name, its symbol, or else its task and opcode.
std::string display_name(const event& named);

/// The span that a Start or Stop event belongs to: its task, or else its name without that word.
std::string span_name(const std::string& task, std::string event_name);

/// As FILE:LINE.
std::string statement_name(const statement& source);

}  // namespace evtrace::inline v1::model
