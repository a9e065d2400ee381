#pragma once

#include <bit>

#include "analysis/tables/table.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::exports {

/// One column of a row group that has not been written yet.
struct column_values {
  /// Returns roughly the bytes that it took.
  [[gnu::always_inline]] std::size_t add(const analysis::cell& value) {
    if (const auto* const view = std::get_if<std::string_view>(&value)) return add_text(*view);
    if (std::holds_alternative<std::monostate>(value)) {
      nulls.push_back(static_cast<std::uint32_t>(rows()));
      return sizeof nulls[0];
    }
    if (is_text()) [[unlikely]]
      return add_number_as_text(value);
    const auto* const real = std::get_if<double>(&value);
    const auto* const large = std::get_if<std::uint64_t>(&value);
    words.push_back(real != nullptr    ? std::bit_cast<std::uint64_t>(*real)
                    : large != nullptr ? *large
                                       : static_cast<std::uint64_t>(std::get<std::int64_t>(value)));
    return sizeof words[0];
  }

  /// As much as the row group before has used, which saves growing.
  void make_room_as(const column_values& earlier) {
    words.reserve(earlier.words.size() + earlier.words.size() / 16);
    if (earlier.text.size() != 0) text.extend(earlier.text.size() * 9 / 16);  // It doubles that.
    text.clear();
  }

  [[nodiscard]] bool is_text() const { return type >= analysis::column_type::text; }
  [[nodiscard]] std::size_t rows() const { return words.size() + nulls.size(); }

  [[nodiscard]] std::string_view text_at(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : words[index - 1];
    return {text.view().data() + start, words[index] - start};
  }

  analysis::column_type type;
  std::string name;
  std::vector<std::uint32_t> nulls{};  ///< Their rows.
  std::vector<std::uint64_t> words{};  ///< For each value its bits, or where its text ends.
  decode::text_buffer text{};

 private:
  [[gnu::always_inline]] std::size_t add_text(std::string_view value) {
    words.push_back((text << value).size());
    return sizeof words[0] + value.size();
  }

  std::size_t add_number_as_text(const analysis::cell& value);
};

}  // namespace evtrace::inline v1::exports
