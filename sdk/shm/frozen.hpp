#pragma once

#include <cstddef>

#define EVTRACE_FROZEN(condition) \
  static_assert(condition, "released binaries rely on this; see docs/protocol.md#how-it-evolves")
#define EVTRACE_FROZEN_SIZE(type, size) EVTRACE_FROZEN(sizeof(type) == (size))
#define EVTRACE_FROZEN_AT(type, member, offset) EVTRACE_FROZEN(offsetof(type, member) == (offset))
