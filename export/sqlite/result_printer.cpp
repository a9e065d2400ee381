#include "export/sqlite/result_printer.hpp"

#include <cmath>

#include "base/unique_names.hpp"
#include "decoder/text/csv_cells.hpp"
#include "decoder/text/json_writer.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::cell;

/// Empty for null.
std::string number_text(const cell& value) {
  if (const auto* const number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  const auto* const real = std::get_if<double>(&value);
  if (real == nullptr) return "";
  return std::isinf(*real) ? *real < 0 ? "-Infinity" : "Infinity" : fmt::format("{}", *real);
}

std::string for_terminal(std::string_view text) {
  decode::text_buffer escaped;
  return std::string{(escaped << decode::terminal_text{text}).view()};
}

void append_json_cell(decode::text_buffer& out, const cell& value) {
  const std::string number = number_text(value);
  if (const auto* const text = std::get_if<std::string_view>(&value)) {
    out << decode::json_string{*text};
  } else if (number.ends_with("Infinity")) {
    out << decode::json_string{number};
  } else {
    out << (number.empty() ? "null" : number);
  }
}

}  // namespace

result_printer::result_printer(result_form form, std::vector<std::string> names)
    : form_{form}, names_{std::move(names)}, widths_(names_.size()), has_text_(names_.size()) {
  if (form_ == result_form::json) {
    unique_names keys;
    for (std::string& name : names_) name = keys.take(name);
  } else if (form_ == result_form::csv) {
    add(std::vector<cell>{names_.begin(), names_.end()});
  } else {
    std::ranges::transform(names_, names_.begin(), for_terminal);
    add_to_table(names_);
  }
}

void result_printer::add(std::span<const cell> row) {
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto* const text = std::get_if<std::string_view>(&row[i]);
    if (form_ == result_form::json) {
      append_json_cell(append_json_key(i == 0 ? out << '{' : out, names_[i]), row[i]);
    } else if (form_ == result_form::csv) {
      if (i != 0) out << ',';
      text != nullptr ? append_text_cell(out, *text)
                      : static_cast<void>(out << number_text(row[i]));
    } else {
      cells.push_back(text != nullptr ? for_terminal(*text) : number_text(row[i]));
      if (text != nullptr && !is_aligned_) has_text_[i] = true;
    }
  }
  if (form_ == result_form::table) return add_to_table(std::move(cells));
  out << (form_ == result_form::json ? "}\n" : "\r\n");
}

void result_printer::add_to_table(std::vector<std::string> cells) {
  constexpr std::size_t widest = 60;
  if (is_aligned_) return write_table_row(cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    widths_[i] = std::clamp(cells[i].size(), widths_[i], widest);
    held_bytes_ += cells[i].size();
  }
  held_.push_back(std::move(cells));
  if (held_.size() > 1000 || held_bytes_ > 1 << 20) finish();
}

void result_printer::write_table_row(const std::vector<std::string>& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i != 0) line += "  ";
    line += has_text_[i] ? fmt::format("{:<{}}", cells[i], i + 1 < cells.size() ? widths_[i] : 0)
                         : fmt::format("{:>{}}", cells[i], widths_[i]);
  }
  out << line << '\n';
}

void result_printer::finish() {
  is_aligned_ = true;
  for (const auto& cells : std::exchange(held_, {})) write_table_row(cells);
}

}  // namespace evtrace::inline v1::exports
