#pragma once

#include "manifest/model/findings.hpp"

namespace evtrace::inline v1::model {

/// Works out each event's descriptor and display texts from the names that it refers to, as mc.exe
/// does.
void resolve(provider& owner, findings& found);

/// What people call the event: its name, its symbol, or else its task and opcode.
std::string display_name(const event& named);

}  // namespace evtrace::inline v1::model
