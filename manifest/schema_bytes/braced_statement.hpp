#pragma once

#include "base/model/model.hpp"
#include "base/text.hpp"

// The statement of an EVTRACE_FMT, which is the one event of `owner`. It is stored in WPP's terms,
// which any reader knows, with its own beside them.
namespace evtrace::inline v1::model {

/// Gives it a message and arguments that come as near as WPP's can. Throws if the bytes make no
/// sense.
void state_in_wpp_terms(provider& owner, const std::string& format, byte_view described);

/// Replaces those arguments by the described ones. False, and no change, if they make no sense.
bool restore_arguments(provider& owner);

/// Where each argument is among the fields. One that is a variant is at its first alternative.
std::vector<std::size_t> argument_positions(const statement& source);

}  // namespace evtrace::inline v1::model
