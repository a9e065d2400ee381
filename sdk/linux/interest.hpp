#pragma once

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1::detail {

enum class interest : std::uint8_t { none, provider_only, event, event_with_stack };

/// Set by `evtrace record` for its command: the ids of its sessions, in hex, separated by commas.
inline constexpr const char* recording_variable = "EVTRACE_RECORDING";

/// Where `evtrace record` hears of the descendants that cannot reach it.
inline fixed_text<32> recording_socket(std::string_view session_id) noexcept {
  fixed_text<32> name;
  name.append("@evtrace-").append(session_id);
  return name;
}

/// Sends this program's name to each recording in the variable that its runtime folder lacks.
void tell_recordings_out_of_reach(const process_block& process) noexcept;

/// What the session in a slot wants of a site in this process.
interest interest_in(const site& where, const process_block& process, std::size_t slot,
                     std::uint64_t session_id) noexcept;

}  // namespace evtrace::inline v1::detail
