// What released copies of the SDK find in the state that they share within a process.

#include <evtrace/capture_state.hpp>

#include "sdk/linux/process.hpp"
#include "sdk/shm/frozen.hpp"

namespace evtrace::inline v1::detail {

EVTRACE_FROZEN_SIZE(lane, 64);
EVTRACE_FROZEN_AT(lane, holder, 0);
EVTRACE_FROZEN_AT(lane, seat, 8);
EVTRACE_FROZEN_AT(lane, chunk, 16);
EVTRACE_FROZEN_AT(lane, published, 24);
EVTRACE_FROZEN_AT(lane, position, 32);
EVTRACE_FROZEN_AT(lane, lease, 40);
EVTRACE_FROZEN_AT(lane, limit, 44);
EVTRACE_FROZEN_AT(lane, activity_serial, 48);
EVTRACE_FROZEN_AT(lane, dry_epoch, 52);
EVTRACE_FROZEN_AT(lane, quick_set, 56);
EVTRACE_FROZEN_AT(lane, attachment, 60);
EVTRACE_FROZEN_AT(lane, introduced, 62);
EVTRACE_FROZEN_AT(lane, named, 63);

static_assert(sizeof(thread_state) <= 8192, "release 1.0.0 maps two pages");
EVTRACE_FROZEN_AT(thread_state, owner, 0);
EVTRACE_FROZEN_AT(thread_state, activity_serial, 8);
EVTRACE_FROZEN_AT(thread_state, thread_id, 12);
EVTRACE_FROZEN_AT(thread_state, lanes_in_use, 16);
EVTRACE_FROZEN_AT(thread_state, activity, 20);
EVTRACE_FROZEN_AT(thread_state, name, 36);
EVTRACE_FROZEN_AT(thread_state, code_addresses, 56);
EVTRACE_FROZEN_AT(thread_state, code_address_count, 120);
EVTRACE_FROZEN_AT(thread_state, code_untold, 124);
EVTRACE_FROZEN_AT(thread_state, no_seat, 128);
EVTRACE_FROZEN_AT(thread_state, lanes, 192);
EVTRACE_FROZEN_AT(thread_state, next_span_number, 6336);
EVTRACE_FROZEN_AT(thread_state, family_seed, 6344);
EVTRACE_FROZEN_AT(thread_state, open_scopes, 6352);
EVTRACE_FROZEN_AT(thread_state, unsettled, 6356);
EVTRACE_FROZEN_AT(thread_state, ended_deeper, 6360);
EVTRACE_FROZEN_AT(thread_state, is_settling, 6364);
EVTRACE_FROZEN_AT(thread_state, scope_marks, 6368);
EVTRACE_FROZEN_AT(thread_state, outer_activities, 6624);

EVTRACE_FROZEN_SIZE(pool_view, 40);
EVTRACE_FROZEN_AT(pool_view, base, 0);
EVTRACE_FROZEN_AT(pool_view, settings, 8);

EVTRACE_FROZEN_SIZE(attachment, 56);
EVTRACE_FROZEN_AT(attachment, references, 0);
EVTRACE_FROZEN_AT(attachment, process_token, 4);
EVTRACE_FROZEN_AT(attachment, session_id, 8);
EVTRACE_FROZEN_AT(attachment, pool, 16);

EVTRACE_FROZEN_SIZE(thread_claim, 8);
EVTRACE_FROZEN_AT(thread_claim, thread_id, 0);
EVTRACE_FROZEN_AT(thread_claim, times_taken_over, 4);
static_assert(std::atomic<thread_claim>::is_always_lock_free);

EVTRACE_FROZEN_SIZE(thread_entry, 16);
EVTRACE_FROZEN_AT(thread_entry, claim, 0);
EVTRACE_FROZEN_AT(thread_entry, state, 8);

EVTRACE_FROZEN_SIZE(failed_mapping, 16);
EVTRACE_FROZEN_AT(failed_mapping, session_id, 0);
EVTRACE_FROZEN_AT(failed_mapping, next_try, 8);

EVTRACE_FROZEN_SIZE(process_state, 1717760);
EVTRACE_FROZEN_AT(process_state, process_id, 0);
EVTRACE_FROZEN_AT(process_state, thread_count, 4);
EVTRACE_FROZEN_AT(process_state, next_thread_to_probe, 8);
EVTRACE_FROZEN_AT(process_state, private_slots_taken, 12);
EVTRACE_FROZEN_AT(process_state, hooks_locked, 16);
EVTRACE_FROZEN_AT(process_state, polling_thread, 20);
EVTRACE_FROZEN_AT(process_state, running_hook, 24);
EVTRACE_FROZEN_AT(process_state, generation_polled, 32);
EVTRACE_FROZEN_AT(process_state, activity_prefix, 40);
EVTRACE_FROZEN_AT(process_state, activity_count, 48);
EVTRACE_FROZEN_AT(process_state, attached, 56);
EVTRACE_FROZEN_AT(process_state, ancestry, 120);
EVTRACE_FROZEN_AT(process_state, failed, 248);
EVTRACE_FROZEN_AT(process_state, attachments, 504);
EVTRACE_FROZEN_AT(process_state, threads, 57848);
EVTRACE_FROZEN_AT(process_state, private_table, 582136);
EVTRACE_FROZEN_AT(process_state, owner_id, 1717496);
EVTRACE_FROZEN_AT(process_state, known_pid_namespace, 1717500);
EVTRACE_FROZEN_AT(process_state, first_wanted, 1717504);
static_assert(std::atomic<session_sighting>::is_always_lock_free);

EVTRACE_FROZEN_SIZE(connection, 1056);
EVTRACE_FROZEN_AT(connection, folder, 0);
EVTRACE_FROZEN_AT(connection, control, 1024);
EVTRACE_FROZEN_AT(connection, private_generation, 1032);
EVTRACE_FROZEN_AT(connection, first_try, 1040);
EVTRACE_FROZEN_AT(connection, next_try, 1048);

EVTRACE_FROZEN_SIZE(process_block, 48);
EVTRACE_FROZEN_AT(process_block, state, 0);
EVTRACE_FROZEN_AT(process_block, link, 8);
EVTRACE_FROZEN_AT(process_block, capture_hooks, 16);
EVTRACE_FROZEN_AT(process_block, copies_loaded, 24);
EVTRACE_FROZEN_AT(process_block, loaded_as, 28);
EVTRACE_FROZEN_AT(process_block, thread_exit_key, 32);
EVTRACE_FROZEN_AT(process_block, traces, 40);

EVTRACE_FROZEN_SIZE(capture_hook, 320);
EVTRACE_FROZEN_AT(capture_hook, provider, 16);
EVTRACE_FROZEN_AT(capture_hook, callback, 48);
EVTRACE_FROZEN_AT(capture_hook, next, 56);
EVTRACE_FROZEN_AT(capture_hook, request_seen, 64);

}  // namespace evtrace::inline v1::detail
