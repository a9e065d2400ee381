#pragma once

// What code from Windows, Unreal or the kernel's style has defined by the time it includes evtrace.

#include <cstddef>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define check(condition) static_cast<void>(condition)
#define likely(condition) __builtin_expect(condition, 1)
#define unlikely(condition) __builtin_expect(condition, 0)
#define noinline __attribute__((__noinline__))
#define always_inline __attribute__((__always_inline__))
#define packed __attribute__((__packed__))
#define interface struct
#define small char
#define near
#define far
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define ERROR 0
#define DELETE 0x10000
// NOLINTEND(bugprone-macro-parentheses)
