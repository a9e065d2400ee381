#pragma once

#include <bit>

#include "analysis/tables/table.hpp"

namespace evtrace::inline v1::exports {

/// One column of a row group that has not been written yet.
struct column_values {
  /// Returns roughly the bytes that it took.
  std::size_t add(const analysis::cell& value) {
    const bool is_null = std::holds_alternative<std::monostate>(value);
    present.push_back(is_null ? 0 : 1);
    if (is_null) return 1;
    if (const auto* const view = std::get_if<std::string_view>(&value)) return add_text(*view);
    if (is_text()) return add_text(number_text(value));
    const auto* const real = std::get_if<double>(&value);
    const auto* const large = std::get_if<std::uint64_t>(&value);
    words.push_back(real != nullptr    ? std::bit_cast<std::uint64_t>(*real)
                    : large != nullptr ? *large
                                       : static_cast<std::uint64_t>(std::get<std::int64_t>(value)));
    return 1 + sizeof words[0];
  }

  [[nodiscard]] bool is_text() const { return type >= analysis::column_type::text; }

  [[nodiscard]] std::string_view text_at(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : words[index - 1];
    return {text.data() + start, words[index] - start};
  }

  analysis::column_type type;
  std::string name;
  std::vector<std::uint8_t> present{};  ///< For each row.
  std::vector<std::uint64_t> words{};   ///< For each value its bits, or where its text ends.
  std::string text{};

 private:
  std::size_t add_text(std::string_view value) {
    words.push_back((text += value).size());
    return 1 + sizeof words[0] + value.size();
  }

  static std::string number_text(const analysis::cell& value);
};

}  // namespace evtrace::inline v1::exports
