#pragma once

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1::detail {

// Until a process can use the runtime folder, nobody knows which sessions want its events.

void note_missed_event(site& where, std::uint32_t process_id) noexcept;

/// Once it can, adds those of this binary to the losses of each session that wants them.
void count_missed_events(const process_block& process) noexcept;

}  // namespace evtrace::inline v1::detail
