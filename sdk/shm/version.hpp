#pragma once

#include "sdk/common/fixed_text.hpp"

/// The version of all that programs and collectors share. A tool speaks one version only. A macro,
/// because the ELF note is made of assembler text.
#define EVTRACE_DETAIL_PROTOCOL_VERSION 2  // NOLINT(modernize-macro-to-enum)

namespace evtrace::inline v1::detail {

inline constexpr std::uint32_t protocol_version = EVTRACE_DETAIL_PROTOCOL_VERSION;

inline constexpr std::string_view control_file_stem = "control";

/// One for each version, so that whoever comes first locks nobody out.
inline fixed_text<32> control_file_name() noexcept {
  fixed_text<32> name;
  name.append(control_file_stem).append("-").append(protocol_version);
  return name;
}

}  // namespace evtrace::inline v1::detail
