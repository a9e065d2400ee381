#pragma once

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1::detail {

// What a collector is told of the ends of processes and threads. No signal handler is involved: a
// process that does not say that it exits is taken to have ended in some other way.

/// Gives the process an entry in the pool, if the collector follows processes.
void introduce_process(const process_block& process, const pool_view& pool,
                       std::uint32_t token) noexcept;

/// Has the calling thread free its seats when it ends, where that can be arranged.
void free_seats_at_thread_exit(const process_block& process, thread_state& thread) noexcept;

}  // namespace evtrace::inline v1::detail
