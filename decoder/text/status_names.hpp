#pragma once

#include <cstdint>
#include <string_view>

namespace evtrace::inline v1::decode {

enum class status_kind : char { nt_status = 'N', hresult = 'H', win32_error = 'W' };

/// Windows' own name for the code. Empty if it has none, or this build was not given the names.
std::string_view status_name(status_kind kind, std::uint32_t code);

/// Made by status_names.cmake: lines of a kind, a number and a name.
std::string_view status_name_lines();

}  // namespace evtrace::inline v1::decode
