// Where a program and a collector that were built apart expect things in shared memory.

#include <cstddef>

#include "sdk/shm/control_layout.hpp"

#define EVTRACE_LAYOUT(condition) \
  static_assert(condition, "this needs another protocol_version; see docs/protocol.md#versions")
#define EVTRACE_SIZE(type, size) EVTRACE_LAYOUT(sizeof(type) == (size))
#define EVTRACE_OFFSET(type, member, offset) EVTRACE_LAYOUT(offsetof(type, member) == (offset))

namespace evtrace::inline v1::detail {

EVTRACE_SIZE(record_header, 16);
EVTRACE_OFFSET(record_header, key_and_size, 0);
EVTRACE_OFFSET(record_header, ticks, 8);

EVTRACE_SIZE(seat, 64);
EVTRACE_OFFSET(seat, busy, 0);
EVTRACE_OFFSET(seat, lease, 4);
EVTRACE_OFFSET(seat, process, 8);
EVTRACE_OFFSET(seat, entry.token, 12);
EVTRACE_OFFSET(seat, entry.marks, 16);
EVTRACE_OFFSET(seat, entry.process_id, 20);
EVTRACE_OFFSET(seat, entry.pid_namespace, 24);
EVTRACE_OFFSET(seat, entry.outer_id, 28);
EVTRACE_OFFSET(seat, entry.name, 32);

EVTRACE_SIZE(session_slot, 64);
EVTRACE_OFFSET(session_slot, id, 0);
EVTRACE_OFFSET(session_slot, not_attached, 8);
EVTRACE_OFFSET(session_slot, filter_version, 16);
EVTRACE_OFFSET(session_slot, ancestor, 20);
EVTRACE_OFFSET(session_slot, capture_serial, 24);
EVTRACE_OFFSET(session_slot, started_at, 28);
EVTRACE_OFFSET(session_slot, sample_one_in, 32);

EVTRACE_SIZE(control_prefix, 44);
EVTRACE_OFFSET(control_prefix, version, 0);
EVTRACE_OFFSET(control_prefix, program_version, 4);
EVTRACE_OFFSET(control_prefix, program_id, 8);
EVTRACE_OFFSET(control_prefix, program_name, 12);

EVTRACE_SIZE(control_file, 1660288);
EVTRACE_OFFSET(control_file, prefix, 0);
EVTRACE_OFFSET(control_file, generation, 64);
EVTRACE_OFFSET(control_file, table.slots, 128);
EVTRACE_OFFSET(control_file, table.filters, 1152);

EVTRACE_SIZE(filter_rule, 808);
EVTRACE_OFFSET(filter_rule, provider, 0);
EVTRACE_OFFSET(filter_rule, pattern, 16);
EVTRACE_OFFSET(filter_rule, keyword_names, 272);
EVTRACE_OFFSET(filter_rule, any_keywords, 400);
EVTRACE_OFFSET(filter_rule, all_keywords, 408);
EVTRACE_OFFSET(filter_rule, event_ids, 416);
EVTRACE_OFFSET(filter_rule, event_id_count, 544);
EVTRACE_OFFSET(filter_rule, exclude_event_ids, 546);
EVTRACE_OFFSET(filter_rule, level, 547);
EVTRACE_OFFSET(filter_rule, kind, 548);
EVTRACE_OFFSET(filter_rule, event_names, 552);

EVTRACE_SIZE(filter_head, 136);
EVTRACE_OFFSET(filter_head, rule_count, 0);
EVTRACE_OFFSET(filter_head, process_count, 4);
EVTRACE_OFFSET(filter_head, processes, 8);

EVTRACE_SIZE(stored_filter, 51848);
EVTRACE_OFFSET(stored_filter, head, 0);
EVTRACE_OFFSET(stored_filter, rules, 136);

EVTRACE_SIZE(loss_counter, 24);
EVTRACE_OFFSET(loss_counter, count, 0);
EVTRACE_OFFSET(loss_counter, first_ticks, 8);
EVTRACE_OFFSET(loss_counter, last_ticks, 16);

EVTRACE_SIZE(pool_settings, 32);
EVTRACE_OFFSET(pool_settings, version, 0);
EVTRACE_OFFSET(pool_settings, block_size, 4);
EVTRACE_OFFSET(pool_settings, block_count, 8);
EVTRACE_OFFSET(pool_settings, collector_area_size, 12);
EVTRACE_OFFSET(pool_settings, blocking_deadline_ns, 16);
EVTRACE_OFFSET(pool_settings, cycle_counter, 24);
EVTRACE_OFFSET(pool_settings, locks_lapse, 25);

EVTRACE_SIZE(pool_header, 512);
EVTRACE_OFFSET(pool_header, settings, 0);
EVTRACE_OFFSET(pool_header, closed, 32);
EVTRACE_OFFSET(pool_header, last_process_token, 36);
EVTRACE_OFFSET(pool_header, seats_in_use, 40);
EVTRACE_OFFSET(pool_header, first_open_page, 44);
EVTRACE_OFFSET(pool_header, pages_wiped, 48);
EVTRACE_OFFSET(pool_header, area_version, 56);
EVTRACE_OFFSET(pool_header, entries_in_use, 60);
EVTRACE_OFFSET(pool_header, last_ticket, 64);
EVTRACE_OFFSET(pool_header, room_claimed, 68);
EVTRACE_OFFSET(pool_header, wake_at, 72);
EVTRACE_OFFSET(pool_header, collector_asleep, 76);
EVTRACE_OFFSET(pool_header, free_epoch, 80);
EVTRACE_OFFSET(pool_header, room_held, 84);
EVTRACE_OFFSET(pool_header, next_whole_block, 88);
EVTRACE_OFFSET(pool_header, next_split_block, 92);
EVTRACE_OFFSET(pool_header, lost, 128);

EVTRACE_SIZE(schema_entry, 16);
EVTRACE_OFFSET(schema_entry, hash, 0);
EVTRACE_OFFSET(schema_entry, offset_plus_one, 8);
EVTRACE_OFFSET(schema_entry, size, 12);

EVTRACE_SIZE(schema_page, 1179656);
EVTRACE_OFFSET(schema_page, bytes_used, 0);
EVTRACE_OFFSET(schema_page, publishers, 4);
EVTRACE_OFFSET(schema_page, index, 8);
EVTRACE_OFFSET(schema_page, words, 131080);

EVTRACE_SIZE(chunk_claim, 8);
EVTRACE_OFFSET(chunk_claim, seat, 0);
EVTRACE_OFFSET(chunk_claim, room, 2);
EVTRACE_OFFSET(chunk_claim, ticket, 4);
static_assert(std::atomic<chunk_claim>::is_always_lock_free);

EVTRACE_SIZE(chunk_head, 64);
EVTRACE_OFFSET(chunk_head, published, 0);

EVTRACE_SIZE(pool_front, 5243456);
EVTRACE_OFFSET(pool_front, header, 0);
EVTRACE_OFFSET(pool_front, seats, 512);
EVTRACE_OFFSET(pool_front, schema_pages, 524800);

EVTRACE_SIZE(thread_context, 56);
EVTRACE_OFFSET(thread_context, process_id, 0);
EVTRACE_OFFSET(thread_context, thread_id, 4);
EVTRACE_OFFSET(thread_context, thread_name, 8);
EVTRACE_OFFSET(thread_context, process_name, 24);

EVTRACE_SIZE(process_origin, 8);
EVTRACE_OFFSET(process_origin, token, 0);
EVTRACE_OFFSET(process_origin, pid_namespace, 4);

EVTRACE_SIZE(continued_trace, 24);
EVTRACE_OFFSET(continued_trace, trace, 0);
EVTRACE_OFFSET(continued_trace, is_sampled, 16);

EVTRACE_SIZE(code_counts, 2);
EVTRACE_OFFSET(code_counts, modules, 0);
EVTRACE_OFFSET(code_counts, frames, 1);

EVTRACE_SIZE(module_place, 32);
EVTRACE_OFFSET(module_place, schema_hash, 0);
EVTRACE_OFFSET(module_place, load_bias, 8);
EVTRACE_OFFSET(module_place, start, 16);
EVTRACE_OFFSET(module_place, size, 24);

}  // namespace evtrace::inline v1::detail
