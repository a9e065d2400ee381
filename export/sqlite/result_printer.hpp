#pragma once

#include <span>

#include "analysis/tables/table.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::exports {

enum class result_form : std::uint8_t { table, json, csv };

/// The rows of a query as text. A table is aligned by its first thousand rows.
class result_printer {
 public:
  result_printer(result_form form, std::vector<std::string> names);

  void add(std::span<const analysis::cell> row);
  void finish();

  decode::text_buffer out;  ///< For the caller to empty.

 private:
  void add_to_table(std::vector<std::string> cells);
  void write_table_row(const std::vector<std::string>& cells);

  result_form form_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> held_;
  std::size_t held_bytes_ = 0;
  bool is_aligned_ = false;
  std::vector<std::size_t> widths_;
  std::vector<bool> has_text_;
};

}  // namespace evtrace::inline v1::exports
