#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <optional>
#include <vector>

#include "base/text.hpp"

namespace evtrace::inline v1::model {

/// Schema bytes whose size, sections and hash have been checked.
struct schema_view {
  detail::schema_header header;
  byte_view bytes;
  std::vector<byte_view> sections;  ///< None if it has been stripped.

  [[nodiscard]] bool is_statement() const {
    return header.kind == detail::schema_kind::statement ||
           header.kind == detail::schema_kind::stripped_statement;
  }
  [[nodiscard]] bool is_undeclared() const {
    return header.kind == detail::schema_kind::undeclared_event;
  }
  [[nodiscard]] bool is_provider() const { return !is_statement() && !is_undeclared(); }
};

/// Empty unless a whole schema starts here.
std::optional<schema_view> view_schema(byte_view from);

}  // namespace evtrace::inline v1::model
