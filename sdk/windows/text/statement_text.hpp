#pragma once

#include <evtrace/detail/statements/place.hpp>

#include "sdk/common/provider_identity.hpp"
#include "sdk/windows/stored_field.hpp"
#include "sdk/windows/text/text_sink.hpp"

// Windows' tools cannot format a statement, so here its writer does.
namespace evtrace::inline v1::detail {

/// The first section of a statement's schema, read in place. Its texts are terminated.
struct stored_place {
  explicit stored_place(const schema_header& schema) noexcept {
    byte_reader bytes{bytes_of(schema)};
    bytes.bytes(sizeof schema + 4 + 2 * sizeof(std::uint64_t));
    line = bytes.read<std::uint32_t>();
    bytes.read<level>();
    role = bytes.read<statement_role>();
    for (std::string_view* text : {&format, &file, &function}) *text = as_text(bytes.terminated(1));
  }

  std::uint32_t line = 0;
  statement_role role{};
  std::string_view format;
  std::string_view file;
  std::string_view function;
};

/// `arguments` is the second section.
void add_statement_text(text_sink& out, const stored_place& place, byte_view arguments,
                        byte_view payload) noexcept;

/// Of an EVTRACE_FMT.
void add_braced_text(text_sink& out, std::string_view format, byte_view fields,
                     byte_view payload) noexcept;

}  // namespace evtrace::inline v1::detail
