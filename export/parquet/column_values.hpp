#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "analysis/tables/table.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::exports {

/// One column of a row group that has not been written yet.
class column_values {
 public:
  explicit column_values(const analysis::column& of)
      : type{of.type}, name{of.name}, has_few_texts{of.has_few_texts} {}

  /// Returns roughly the bytes that it took.
  [[gnu::always_inline]] std::size_t add(const analysis::cell& value) {
    if (const auto* const view = std::get_if<std::string_view>(&value))
      return has_few_texts ? add_name(*view) : add_text(*view);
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

  /// Readers refuse a whole file for one string that is not UTF-8.
  void mend_text();
  /// It keeps its memory.
  void clear();

  [[nodiscard]] bool is_text() const { return type >= analysis::column_type::text; }
  [[nodiscard]] std::size_t rows() const { return words.size() + nulls.size(); }

  [[nodiscard]] std::string_view text_at(std::size_t index) const {
    if (has_few_texts) return names_[words[index]];
    const std::size_t start = index == 0 ? 0 : words[index - 1];
    return {text_.view().data() + start, words[index] - start};
  }

  analysis::column_type type;
  std::string name;
  bool has_few_texts;                ///< Equal texts then have equal words.
  std::vector<std::uint32_t> nulls;  ///< Their rows.
  /// For each value its bits, or where its text ends, or the number of its text.
  std::vector<std::uint64_t> words;

 private:
  [[gnu::always_inline]] std::size_t add_text(std::string_view value) {
    words.push_back((text_ << value).size());
    return sizeof words[0] + value.size();
  }

  /// Such a text is known by where it lies, so it is neither copied nor compared.
  [[gnu::always_inline]] std::size_t add_name(std::string_view value) {
    if (value.data() != last_name_) {
      const auto known = by_place_.find(last_name_ = value.data());
      last_number_ = known != by_place_.end() ? known->second : number_of(value);
    }
    words.push_back(last_number_);
    return sizeof words[0];
  }

  std::uint64_t number_of(std::string_view value);
  std::size_t add_number_as_text(const analysis::cell& value);

  decode::text_buffer text_;
  std::vector<std::string> names_;
  boost::unordered_flat_map<std::string, std::uint64_t> by_text_;
  boost::unordered_flat_map<const char*, std::uint64_t> by_place_;
  const char* last_name_ = nullptr;
  std::uint64_t last_number_ = 0;
};

}  // namespace evtrace::inline v1::exports
