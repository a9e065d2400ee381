/* LTTng-UST includes this several times over, so it has no ordinary guard. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_events.h"

#if !defined(BENCH_LTTNG_EVENTS) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LTTNG_EVENTS
#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(bench, empty, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(
    bench, sample, LTTNG_UST_TP_ARGS(int, first, int, second, const char*, text, unsigned, size),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, first, first)
                            lttng_ust_field_integer(int, second, second)
                                lttng_ust_field_sequence_text(char, text, text, unsigned, size)))
LTTNG_UST_TRACEPOINT_EVENT(bench, text,
                           LTTNG_UST_TP_ARGS(uint64_t, span, int, value, const char*, text),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, span, span)
                                                   lttng_ust_field_integer(int, value, value)
                                                       lttng_ust_field_string(text, text)))
LTTNG_UST_TRACEPOINT_EVENT(bench, number, LTTNG_UST_TP_ARGS(uint64_t, span, int, value),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, span, span)
                                                   lttng_ust_field_integer(int, value, value)))
LTTNG_UST_TRACEPOINT_EVENT(bench, end, LTTNG_UST_TP_ARGS(uint64_t, span),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, span, span)))
#endif

#include <lttng/tracepoint-event.h>
