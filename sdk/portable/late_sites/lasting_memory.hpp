#pragma once

#include <evtrace/detail/statements/place.hpp>
#include <new>

#include "sdk/common/schema_writer.hpp"

// Sites and schemas that are made at run time. A signal handler may make them, so their memory is
// not malloc's. It is never freed, and of threads that race to make one, all but one waste theirs.
namespace evtrace::inline v1::detail {

/// Zeros, aligned to 8 bytes. Null if the system has no more.
char* lasting_memory(std::size_t size) noexcept;

/// A statement's schema, as statements/schema.hpp makes it while compiling.
template <class Describe>
const schema_header* lasting_statement(const schema_header& provider, const statement_place& place,
                                       Describe arguments) noexcept {
  const auto describe_place = [&](section_builder& out) {
    out.number(std::uint64_t{provider.hash});
    out.number(place.keywords);
    out.number(place.line);
    out.number(place.level);
    out.number(place.role);
    for (const char* text : {place.format, place.file, place.function}) {
      out.bytes(text);
      out.number('\0');
    }
  };
  return write_schema(lasting_memory, schema_kind::statement, describe_place, arguments);
}

}  // namespace evtrace::inline v1::detail
