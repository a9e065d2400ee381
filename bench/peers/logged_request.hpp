#pragma once

// The mix for a logger, which has no spans: a line for each event, tied together by a number.
// LOG takes a format with braces, and its arguments.
#define BENCH_LOG_REQUEST(LOG, served)                                    \
  static thread_local std::uint64_t number = 0;                           \
  ++number;                                                               \
  LOG("{} request begins {} {}", number, (served).client, (served).path); \
  LOG("{} lookup begins {}", number, (served).key);                       \
  LOG("{} found {} rows for {}", number, (served).rows, (served).key);    \
  LOG("{} lookup ends", number);                                          \
  LOG("{} reply begins {}", number, (served).bytes);                      \
  LOG("{} reply ends", number);                                           \
  LOG("{} served {}", number, (served).status);                           \
  LOG("{} request ends", number)
