#pragma once

#include "sdk/windows/stored_field.hpp"
#include "sdk/windows/text/numbers.hpp"

// Fields as text, as the decoder shows them.
namespace evtrace::inline v1::detail {

/// Without a sign.
std::uint64_t number_in(byte_view bytes) noexcept;

/// The bytes of one value, less its count.
byte_view take_scalar(const stored_field& field, byte_reader& payload) noexcept;

/// Whether it is shown as text, or as one character.
bool is_string(const stored_field& field) noexcept;

void add_utf16(text_sink& out, byte_view units) noexcept;
void add_quoted(text_sink& out, std::size_t start, char quote) noexcept;
void add_mapped(text_sink& out, const stored_field& field, std::uint64_t bits) noexcept;
void add_scalar(text_sink& out, const stored_field& field, byte_view bytes) noexcept;

/// Takes a field of any shape. Its texts are quoted if it has several.
void add_field(text_sink& out, const stored_field& field, byte_reader& payload,
               bool is_inside = false) noexcept;

void skip_field(const stored_field& field, byte_reader& payload) noexcept;

}  // namespace evtrace::inline v1::detail
