#pragma once

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1::detail {

enum class interest : std::uint8_t { none, provider_only, event, event_with_stack };

/// Set by `evtrace record` for its command: the ids of its sessions, in hex, separated by commas.
inline constexpr const char* recording_variable = "EVTRACE_RECORDING";

/// What the session in a slot wants of a site in this process.
interest interest_in(const site& where, const process_block& process, std::size_t slot,
                     std::uint64_t session_id) noexcept;

}  // namespace evtrace::inline v1::detail
