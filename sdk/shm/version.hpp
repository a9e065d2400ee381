#pragma once

#include "sdk/common/fixed_text.hpp"

/// The major version of all that programs and collectors share, and that copies of the SDK share in
/// a process. A macro, because the ELF note is made of assembler text.
#define EVTRACE_DETAIL_PROTOCOL_VERSION 1  // NOLINT(modernize-macro-to-enum)

// docs/protocol.md says what may change within a version.
namespace evtrace::inline v1::detail {

inline constexpr std::uint32_t protocol_version = EVTRACE_DETAIL_PROTOCOL_VERSION;

/// What a collector has beyond release 1.0.0's. A writer looks before it relies on one.
enum pool_feature : std::uint8_t {
  /// It passes over a record of a kind that it does not know, and over the end of a longer one.
  skips_unknown_records = 1,
  /// It reads process entries, and frees parked seats. The pool has a collector's annex.
  follows_processes = 2,
  /// On this file system a lock ends when its file is closed, and so does not show who lives.
  locks_lapse = 4,
  /// Its ticks are aarch64's counter. Release 1.0.0 takes `cycle_counter` to mean that of x86-64.
  counts_aarch64_cycles = 8
};

inline constexpr std::string_view control_file_stem = "control";

/// One for each major version, so that whoever comes first locks nobody out.
inline fixed_text<32> control_file_name() noexcept {
  fixed_text<32> name;
  name.append(control_file_stem);
  if (protocol_version != 1) name.append("-").append(protocol_version);
  return name;
}

}  // namespace evtrace::inline v1::detail
