// What released programs and collectors find in the control file and in a pool.

#include "sdk/shm/control_layout.hpp"
#include "sdk/shm/frozen.hpp"

namespace evtrace::inline v1::detail {

EVTRACE_FROZEN_SIZE(record_header, 16);
EVTRACE_FROZEN_AT(record_header, key_and_size, 0);
EVTRACE_FROZEN_AT(record_header, ticks, 8);

EVTRACE_FROZEN_SIZE(seat, 64);
EVTRACE_FROZEN_AT(seat, busy, 0);
EVTRACE_FROZEN_AT(seat, lease, 4);
EVTRACE_FROZEN_AT(seat, process, 8);
EVTRACE_FROZEN_AT(seat, entry.token, 12);
EVTRACE_FROZEN_AT(seat, entry.marks, 16);
EVTRACE_FROZEN_AT(seat, entry.process_id, 20);
EVTRACE_FROZEN_AT(seat, entry.pid_namespace, 24);
EVTRACE_FROZEN_AT(seat, entry.outer_id, 28);
EVTRACE_FROZEN_AT(seat, entry.name, 32);

EVTRACE_FROZEN_SIZE(session_slot, 32);
EVTRACE_FROZEN_AT(session_slot, id, 0);
EVTRACE_FROZEN_AT(session_slot, not_attached, 8);
EVTRACE_FROZEN_AT(session_slot, filter_version, 16);
EVTRACE_FROZEN_AT(session_slot, ancestor, 20);
EVTRACE_FROZEN_AT(session_slot, capture_serial, 24);
EVTRACE_FROZEN_AT(session_slot, started_at, 28);

EVTRACE_FROZEN_SIZE(control_prefix, 12);
EVTRACE_FROZEN_AT(control_prefix, version, 0);
EVTRACE_FROZEN_AT(control_prefix, stranger_version, 4);
EVTRACE_FROZEN_AT(control_prefix, stranger_process, 8);

EVTRACE_FROZEN_SIZE(control_file, 1135488);
EVTRACE_FROZEN_AT(control_file, prefix, 0);
EVTRACE_FROZEN_AT(control_file, generation, 64);
EVTRACE_FROZEN_AT(control_file, table.slots, 128);
EVTRACE_FROZEN_AT(control_file, table.filters, 640);

EVTRACE_FROZEN_SIZE(filter_rule, 552);
EVTRACE_FROZEN_AT(filter_rule, provider, 0);
EVTRACE_FROZEN_AT(filter_rule, pattern, 16);
EVTRACE_FROZEN_AT(filter_rule, keyword_names, 272);
EVTRACE_FROZEN_AT(filter_rule, any_keywords, 400);
EVTRACE_FROZEN_AT(filter_rule, all_keywords, 408);
EVTRACE_FROZEN_AT(filter_rule, event_ids, 416);
EVTRACE_FROZEN_AT(filter_rule, event_id_count, 544);
EVTRACE_FROZEN_AT(filter_rule, exclude_event_ids, 546);
EVTRACE_FROZEN_AT(filter_rule, level, 547);
EVTRACE_FROZEN_AT(filter_rule, kind, 548);

EVTRACE_FROZEN_SIZE(filter_head, 136);
EVTRACE_FROZEN_AT(filter_head, rule_count, 0);
EVTRACE_FROZEN_AT(filter_head, process_count, 4);
EVTRACE_FROZEN_AT(filter_head, processes, 8);

EVTRACE_FROZEN_SIZE(stored_filter, 35464);
EVTRACE_FROZEN_AT(stored_filter, head, 0);
EVTRACE_FROZEN_AT(stored_filter, rules, 136);

EVTRACE_FROZEN_SIZE(loss_counter, 24);
EVTRACE_FROZEN_AT(loss_counter, count, 0);
EVTRACE_FROZEN_AT(loss_counter, first_ticks, 8);
EVTRACE_FROZEN_AT(loss_counter, last_ticks, 16);

EVTRACE_FROZEN_SIZE(pool_settings, 32);
EVTRACE_FROZEN_AT(pool_settings, version, 0);
EVTRACE_FROZEN_AT(pool_settings, chunk_size, 4);
EVTRACE_FROZEN_AT(pool_settings, chunk_count, 8);
EVTRACE_FROZEN_AT(pool_settings, collector_area_size, 12);
EVTRACE_FROZEN_AT(pool_settings, blocking_deadline_ns, 16);
EVTRACE_FROZEN_AT(pool_settings, cycle_counter, 24);

EVTRACE_FROZEN_SIZE(pool_header, 320);
EVTRACE_FROZEN_AT(pool_header, settings, 0);
EVTRACE_FROZEN_AT(pool_header, closed, 32);
EVTRACE_FROZEN_AT(pool_header, last_process_token, 36);
EVTRACE_FROZEN_AT(pool_header, seats_in_use, 40);
EVTRACE_FROZEN_AT(pool_header, schema_bytes_used, 44);
EVTRACE_FROZEN_AT(pool_header, features, 48);
EVTRACE_FROZEN_AT(pool_header, collector_version, 56);
EVTRACE_FROZEN_AT(pool_header, entries_in_use, 60);
EVTRACE_FROZEN_AT(pool_header, last_ticket, 64);
EVTRACE_FROZEN_AT(pool_header, wake_ticket, 68);
EVTRACE_FROZEN_AT(pool_header, collector_asleep, 72);
EVTRACE_FROZEN_AT(pool_header, free_epoch, 76);
EVTRACE_FROZEN_AT(pool_header, lost, 128);

EVTRACE_FROZEN_SIZE(schema_entry, 16);
EVTRACE_FROZEN_AT(schema_entry, hash, 0);
EVTRACE_FROZEN_AT(schema_entry, offset_plus_one, 8);
EVTRACE_FROZEN_AT(schema_entry, size, 12);

EVTRACE_FROZEN_SIZE(chunk_claim, 8);
EVTRACE_FROZEN_AT(chunk_claim, seat, 0);
EVTRACE_FROZEN_AT(chunk_claim, ticket, 4);
static_assert(std::atomic<chunk_claim>::is_always_lock_free);

EVTRACE_FROZEN_SIZE(chunk_head, 64);
EVTRACE_FROZEN_AT(chunk_head, claim, 0);
EVTRACE_FROZEN_AT(chunk_head, published, 8);

EVTRACE_FROZEN_SIZE(pool_front, 4194624);
EVTRACE_FROZEN_AT(pool_front, header, 0);
EVTRACE_FROZEN_AT(pool_front, seats, 320);
EVTRACE_FROZEN_AT(pool_front, schema_index, 524608);
EVTRACE_FROZEN_AT(pool_front, schema_words, 1048896);

EVTRACE_FROZEN_SIZE(thread_context, 56);
EVTRACE_FROZEN_AT(thread_context, process_id, 0);
EVTRACE_FROZEN_AT(thread_context, thread_id, 4);
EVTRACE_FROZEN_AT(thread_context, thread_name, 8);
EVTRACE_FROZEN_AT(thread_context, process_name, 24);

EVTRACE_FROZEN_SIZE(process_origin, 8);
EVTRACE_FROZEN_AT(process_origin, token, 0);
EVTRACE_FROZEN_AT(process_origin, pid_namespace, 4);

EVTRACE_FROZEN_SIZE(code_counts, 2);
EVTRACE_FROZEN_AT(code_counts, modules, 0);
EVTRACE_FROZEN_AT(code_counts, frames, 1);

EVTRACE_FROZEN_SIZE(module_place, 32);
EVTRACE_FROZEN_AT(module_place, schema_hash, 0);
EVTRACE_FROZEN_AT(module_place, load_bias, 8);
EVTRACE_FROZEN_AT(module_place, start, 16);
EVTRACE_FROZEN_AT(module_place, size, 24);

}  // namespace evtrace::inline v1::detail
