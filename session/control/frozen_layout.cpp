// What released tools, and evtrace_flush() in released programs, find in the collector's area.

#include "sdk/shm/frozen.hpp"
#include "session/control/collector_area.hpp"

namespace evtrace::inline v1::collect {

EVTRACE_FROZEN_SIZE(session_settings, 64);
EVTRACE_FROZEN_AT(session_settings, buffer_size, 0);
EVTRACE_FROZEN_AT(session_settings, buffer_count, 8);
EVTRACE_FROZEN_AT(session_settings, flush_period_ms, 16);
EVTRACE_FROZEN_AT(session_settings, blocking_deadline_ms, 24);
EVTRACE_FROZEN_AT(session_settings, size_limit, 32);
EVTRACE_FROZEN_AT(session_settings, rotate_period_ms, 40);
EVTRACE_FROZEN_AT(session_settings, files_to_keep, 48);
EVTRACE_FROZEN_AT(session_settings, target, 52);
EVTRACE_FROZEN_AT(session_settings, rotate, 53);
EVTRACE_FROZEN_AT(session_settings, overwrite, 54);
EVTRACE_FROZEN_AT(session_settings, write_through, 55);
EVTRACE_FROZEN_AT(session_settings, self_describing, 56);
EVTRACE_FROZEN_AT(session_settings, compress, 57);

EVTRACE_FROZEN_SIZE(session_description, 4296);
EVTRACE_FROZEN_AT(session_description, name, 0);
EVTRACE_FROZEN_AT(session_description, path, 128);
EVTRACE_FROZEN_AT(session_description, settings, 4224);
EVTRACE_FROZEN_AT(session_description, collector_process, 4288);
EVTRACE_FROZEN_AT(session_description, self_recording, 4292);

EVTRACE_FROZEN_SIZE(session_status, 4712);
EVTRACE_FROZEN_AT(session_status, events, 0);
EVTRACE_FROZEN_AT(session_status, bytes, 8);
EVTRACE_FROZEN_AT(session_status, overwritten, 16);
EVTRACE_FROZEN_AT(session_status, lost, 24);
EVTRACE_FROZEN_AT(session_status, file_number, 88);
EVTRACE_FROZEN_AT(session_status, direct_io, 92);
EVTRACE_FROZEN_AT(session_status, size_limit_reached, 96);
EVTRACE_FROZEN_AT(session_status, failure_size, 100);
EVTRACE_FROZEN_AT(session_status, failure, 104);

EVTRACE_FROZEN_SIZE(request_counter, 8);
EVTRACE_FROZEN_AT(request_counter, asked, 0);
EVTRACE_FROZEN_AT(request_counter, done, 4);

EVTRACE_FROZEN_SIZE(snapshot_slip, 8744);
EVTRACE_FROZEN_AT(snapshot_slip, path, 0);
EVTRACE_FROZEN_AT(snapshot_slip, overwrite, 4096);
EVTRACE_FROZEN_AT(snapshot_slip, failure, 4097);
EVTRACE_FROZEN_AT(snapshot_slip, complete_from, 8712);
EVTRACE_FROZEN_AT(snapshot_slip, events, 8720);
EVTRACE_FROZEN_AT(snapshot_slip, overwritten, 8728);
EVTRACE_FROZEN_AT(snapshot_slip, lost, 8736);

EVTRACE_FROZEN_SIZE(session_mailbox, 8776);
EVTRACE_FROZEN_AT(session_mailbox, flush, 0);
EVTRACE_FROZEN_AT(session_mailbox, stop, 8);
EVTRACE_FROZEN_AT(session_mailbox, snapshot, 16);
EVTRACE_FROZEN_AT(session_mailbox, buffers_saved, 24);
EVTRACE_FROZEN_AT(session_mailbox, slip, 32);

EVTRACE_FROZEN_SIZE(collector_area, 18256);
EVTRACE_FROZEN_AT(collector_area, description, 0);
EVTRACE_FROZEN_AT(collector_area, status, 4296);
EVTRACE_FROZEN_AT(collector_area, mailbox, 9008);
EVTRACE_FROZEN_AT(collector_area, checkpoints_made, 17784);
EVTRACE_FROZEN_AT(collector_area, checkpoints, 17792);

EVTRACE_FROZEN_SIZE(sink_position, 72);
EVTRACE_FROZEN_AT(sink_position, file.length, 0);
EVTRACE_FROZEN_AT(sink_position, file.buffers, 8);
EVTRACE_FROZEN_AT(sink_position, file.open_used, 16);
EVTRACE_FROZEN_AT(sink_position, file.last_buffer, 24);
EVTRACE_FROZEN_AT(sink_position, anchor.ticks, 32);
EVTRACE_FROZEN_AT(sink_position, anchor.filetime, 40);
EVTRACE_FROZEN_AT(sink_position, earlier_bytes, 48);
EVTRACE_FROZEN_AT(sink_position, earlier_losses, 56);
EVTRACE_FROZEN_AT(sink_position, file_number, 64);

EVTRACE_FROZEN_SIZE(chunk_progress, 8);
EVTRACE_FROZEN_AT(chunk_progress, events, 0);
EVTRACE_FROZEN_AT(chunk_progress, ticket, 4);

EVTRACE_FROZEN_SIZE(checkpoint, 232);
EVTRACE_FROZEN_AT(checkpoint, position, 0);
EVTRACE_FROZEN_AT(checkpoint, clock.ticks, 72);
EVTRACE_FROZEN_AT(checkpoint, clock.nanoseconds, 80);
EVTRACE_FROZEN_AT(checkpoint, last_time, 88);
EVTRACE_FROZEN_AT(checkpoint, events, 96);
EVTRACE_FROZEN_AT(checkpoint, lost, 104);
EVTRACE_FROZEN_AT(checkpoint, marked, 168);

EVTRACE_FROZEN_SIZE(collector_annex, 8192);
EVTRACE_FROZEN_AT(collector_annex, relay.process_id, 0);
EVTRACE_FROZEN_AT(collector_annex, relay.user, 4);
EVTRACE_FROZEN_AT(collector_annex, relay.group, 8);
EVTRACE_FROZEN_AT(collector_annex, relay.process_start, 16);
EVTRACE_FROZEN_AT(collector_annex, relay.folder, 24);
EVTRACE_FROZEN_AT(collector_annex, relay.folder_identity, 280);
EVTRACE_FROZEN_AT(collector_annex, relay.session_id, 296);
EVTRACE_FROZEN_AT(collector_annex, chosen_events, 304);
EVTRACE_FROZEN_AT(collector_annex, sample_one_in, 856);
EVTRACE_FROZEN_AT(collector_annex, ring_save_began, 860);
EVTRACE_FROZEN_AT(collector_annex, ring_room, 864);
EVTRACE_FROZEN_AT(collector_annex, ring_start, 872);
EVTRACE_FROZEN_AT(collector_annex, some_unreached, 880);
EVTRACE_FROZEN_AT(collector_annex, notes_are_all, 884);
EVTRACE_FROZEN_AT(collector_annex, snapshots_to_keep, 888);
EVTRACE_FROZEN_AT(collector_annex, snapshots_saved, 892);
EVTRACE_FROZEN_AT(collector_annex, snapshot_stem, 896);
EVTRACE_FROZEN_AT(collector_annex, triggers, 1920);
EVTRACE_FROZEN_AT(collector_annex, ring_recovered_until, 2432);
EVTRACE_FROZEN_AT(collector_annex, notes_size, 2440);
EVTRACE_FROZEN_AT(collector_annex, notes, 2444);

}  // namespace evtrace::inline v1::collect
