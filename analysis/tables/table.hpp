#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace evtrace::inline v1::analysis {

enum class column_type : std::uint8_t {
  integer,
  large_unsigned,  ///< Of 64 bits.
  real,
  text,
  json,
  mixed,  ///< A variant, or a field whose type differs between builds.
};

struct column {
  std::string name;
  column_type type = column_type::integer;
};

/// No two tables, and no two of a table's columns, differ only in letter case.
struct table {
  std::string name;
  std::vector<column> columns;
  std::uint64_t rows = 0;
};

using cell = std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string>;

}  // namespace evtrace::inline v1::analysis
