#pragma once

#include <string>
#include <string_view>

#include "sdk/common/byte_reader.hpp"

namespace evtrace::inline v1 {

using detail::byte_reader;
using detail::byte_view;

inline constexpr char32_t replacement_character = 0xFFFD;

/// Takes one code point off a text that is not empty; U+FFFD for bytes that are not UTF-8.
char32_t take_code_point(std::string_view& text);
void append_code_point(std::string& to, char32_t code);
bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// With U+FFFD for the bytes that are not.
std::string as_utf8(std::string_view text);

/// As it is if it is UTF-8, or else taken for Latin-1, which keeps every byte.
std::string from_unknown_code_page(std::string_view text);

/// Unpaired surrogates become U+FFFD.
void append_utf16le(std::string& to, byte_view units);
std::string from_utf16le(byte_view units);
std::u16string to_utf16(std::string_view text);

/// One that a terminal would obey, or that reorders the text around it or breaks its line.
constexpr bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// A stand-in for a character that XML cannot hold or a terminal would obey: U+2400 and on for C0.
char32_t visible(char32_t code);

/// The text as valid UTF-8 without control characters.
std::string printable(std::string_view text);

/// The same for a file, where tabs, line breaks and the direction of the text are kept.
std::string storable(std::string_view text);

}  // namespace evtrace::inline v1
