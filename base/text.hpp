#pragma once

#include <cstdint>
#include <evtrace/guid.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.hpp"

namespace evtrace::inline v1 {

using detail::as_text;
using detail::bytes_of;
using detail::equal_ignoring_case;
using detail::object_bytes;

/// Without braces.
std::string to_string(const guid& id);

/// With 0x before it.
std::string to_hexadecimal(std::uint64_t number);

/// Decimal, or hexadecimal after 0x.
std::optional<std::uint64_t> parse_number(std::string_view text);

/// "1 event" or "2 events". `many` is for a plural that does not just add an s, or a verb after it.
std::string counted(std::uint64_t number, std::string_view one, std::string_view many = {});

std::string_view trim(std::string_view text);

/// The pieces between separators, without empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

struct numbered_line {
  std::size_t number;
  std::string_view text;
};

/// Lines end at LF, CRLF or CR, and count from 1.
std::vector<numbered_line> numbered_lines(std::string_view text);

/// Replaces what a C identifier cannot hold with underscores.
std::string to_identifier(std::string_view text);

}  // namespace evtrace::inline v1
