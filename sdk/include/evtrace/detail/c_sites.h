/* What the macros of evtrace.h and the functions of `evtrace generate --c` are made of. C cannot
   work out a schema while compiling, so a site's is made when the site is first reached. */
#ifndef EVTRACE_DETAIL_C_SITES_H
#define EVTRACE_DETAIL_C_SITES_H

/* NOLINTBEGIN(modernize-*): this is C */

#include <evtrace/detail/compiler.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define EVTRACE_DETAIL_C_ASSERT static_assert
#define EVTRACE_DETAIL_C_NULL nullptr
#define EVTRACE_DETAIL_C_DOUBLE(value) static_cast<double>(value)
#define EVTRACE_DETAIL_C_NOTHROW noexcept
#else
#define EVTRACE_DETAIL_C_ASSERT EVTRACE_DETAIL_C_STATIC_ASSERT
#define EVTRACE_DETAIL_C_NULL NULL
#define EVTRACE_DETAIL_C_DOUBLE(value) ((double)(value))
#define EVTRACE_DETAIL_C_NOTHROW
#endif

#define EVTRACE_DETAIL_C_FIRST(first, ...) first
#define EVTRACE_DETAIL_C_PASTE(a, b) a##b
#define EVTRACE_DETAIL_C_JOIN(a, b) EVTRACE_DETAIL_C_PASTE(a, b)

/* `evtrace providers` finds a binary's providers and named events by these bytes. A provider's
   identifier, name and GUID follow, or an event's provider and text, each with a zero after it; and
   then the event's level and kind. */
#define EVTRACE_DETAIL_C_PROVIDER_MARK "\357EVTCPR\212"
#define EVTRACE_DETAIL_C_EVENT_MARK "\357EVTCEV\212"

#define EVTRACE_DETAIL_C_PROVIDER(provider, name, guid)                                         \
  static struct evtrace_detail_provider evtrace_c_provider_##provider EVTRACE_DETAIL_C_KEPT = { \
      EVTRACE_DETAIL_C_PROVIDER_MARK #provider "\0" name "\0" guid, EVTRACE_DETAIL_C_NULL};     \
  EVTRACE_DETAIL_C_ASSERT(sizeof(name) > 1 && sizeof(name) <= 256,                              \
                          "evtrace: a provider needs a name of 1 to 255 bytes");                \
  EVTRACE_DETAIL_C_ASSERT(                                                                      \
      sizeof(guid) == 1 || sizeof(guid) == 37 || sizeof(guid) == 39,                            \
      "evtrace: malformed GUID; write it as xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")

#define EVTRACE_DETAIL_C_LISTING(provider, importance, what, event_text)         \
  EVTRACE_DETAIL_C_ASSERT(sizeof(event_text) > 1, "evtrace: this needs a name"); \
  static const struct {                                                          \
    char mark[sizeof EVTRACE_DETAIL_C_EVENT_MARK];                               \
    char text[sizeof(#provider "\0" event_text)];                                \
    unsigned char level;                                                         \
    unsigned char kind;                                                          \
  } evtrace_listing = {EVTRACE_DETAIL_C_EVENT_MARK, #provider "\0" event_text, importance, what}

#define EVTRACE_DETAIL_C_SITE(provider, level, kind, text)                              \
  EVTRACE_DETAIL_C_ASSERT((level) >= 0 && (level) <= 5,                                 \
                          "evtrace: the level is one of the EVTRACE_LEVEL_ constants"); \
  static struct evtrace_detail_site evtrace_site = {EVTRACE_DETAIL_C_UNPREPARED,        \
                                                    &evtrace_c_provider_##provider,     \
                                                    text,                               \
                                                    __FILE__,                           \
                                                    __func__,                           \
                                                    __LINE__,                           \
                                                    level,                              \
                                                    kind}

#define EVTRACE_DETAIL_C_UNPREPARED \
  &evtrace_detail_disagreeing[0], &evtrace_detail_disagreeing[1], EVTRACE_DETAIL_C_NULL

#ifdef __cplusplus
extern "C" {
#endif
EVTRACE_DETAIL_C_HIDDEN_BEGIN

extern const uint64_t evtrace_detail_disagreeing[2];

struct evtrace_detail_provider {
  const char* declaration;
  const void* schema;
};

/* The first three are event_role's. */
enum {
  evtrace_detail_event,
  evtrace_detail_span_start,
  evtrace_detail_counter,
  evtrace_detail_statement,
  evtrace_detail_manifest_event
};

struct evtrace_detail_site {
  const uint64_t* verdict; /* It is disabled while these two are equal. */
  const uint64_t* generation;
  void* prepared;
  struct evtrace_detail_provider* provider;
  const char* text; /* A format, or for a manifest's event the 16 bytes of its descriptor. */
  const char* file;
  const char* function;
  uint32_t line;
  unsigned char level;
  unsigned char kind;
};

enum {
  evtrace_detail_bytes,
  evtrace_detail_text,      /* Up to its zero, and that too. */
  evtrace_detail_wide_text, /* The same of wchar_t, stored as UTF-16. */
  evtrace_detail_wide_units,
  evtrace_detail_counted_size, /* No data: `size` itself, in 16 bits. */
  evtrace_detail_sid
};

/* A piece of the payload of a manifest's event. */
struct evtrace_detail_part {
  int kind;
  const void* data;
  size_t size;
};

int evtrace_detail_is_wanted(struct evtrace_detail_site* site) EVTRACE_DETAIL_C_NOTHROW;

/* These only after evtrace_detail_enabled has said yes. */
void evtrace_detail_log(struct evtrace_detail_site* site, const char* format,
                        ...) EVTRACE_DETAIL_C_NOTHROW EVTRACE_DETAIL_PRINTF(2, 3);
void evtrace_detail_write(struct evtrace_detail_site* site, const struct evtrace_detail_part* parts,
                          size_t count, size_t wchar_size) EVTRACE_DETAIL_C_NOTHROW;

EVTRACE_DETAIL_C_HIDDEN_END

static inline int evtrace_detail_enabled(struct evtrace_detail_site* site) {
  const uint64_t verdict = EVTRACE_DETAIL_LOAD_ACQUIRE(EVTRACE_DETAIL_LOAD_ACQUIRE(&site->verdict));
  const uint64_t checked =
      verdict ^ EVTRACE_DETAIL_LOAD_RELAXED(EVTRACE_DETAIL_LOAD_ACQUIRE(&site->generation));
  if (EVTRACE_DETAIL_EXPECT(checked == 0 ? 1 : 0, 1) != 0) return 0;
  return checked >> 32 == 0 ? 1 : evtrace_detail_is_wanted(site);
}

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */

#endif
