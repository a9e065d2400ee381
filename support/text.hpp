#pragma once

#include <cstdint>
#include <evtrace/guid.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "byte_reader.hpp"

namespace evtrace::inline v1 {

using detail::as_text;
using detail::byte_reader;
using detail::byte_view;
using detail::bytes_of;
using detail::equal_ignoring_case;

inline constexpr char32_t replacement_character = 0xFFFD;

/// Takes one code point off a text that is not empty; U+FFFD for bytes that are not UTF-8.
char32_t take_code_point(std::string_view& text);
void append_code_point(std::string& to, char32_t code);
bool is_utf8(std::string_view text);

/// Unpaired surrogates become U+FFFD.
void append_utf16le(std::string& to, byte_view units);
std::string from_utf16le(byte_view units);
std::u16string to_utf16(std::string_view text);

/// A stand-in for a character that XML cannot hold or a terminal would obey: U+2400 and on for C0.
char32_t visible(char32_t code);

/// The text as valid UTF-8 without control characters.
std::string printable(std::string_view text);

/// Without braces.
std::string to_string(const guid& id);

/// Decimal, or hexadecimal after 0x.
std::optional<std::uint64_t> parse_number(std::string_view text);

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
