#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <evtrace/detail/prefetch.hpp>

#include "analysis/tables/table.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::exports {

/// One column of a row group that has not been written yet.
class column_values {
 public:
  explicit column_values(const analysis::column& of)
      : type{of.type}, has_few_texts{of.has_few_texts} {}

  /// Returns the bytes of text that it took.
  [[gnu::always_inline]] std::size_t add(const analysis::cell& value) {
    if (const auto* const view = std::get_if<std::string_view>(&value)) {
      if (!has_few_texts) return add_text(*view);
      // Such a text is known by where it lies, so it is neither copied nor compared.
      add_word(view->data() == last_name_ ? last_number_ : number_of(*view));
    } else if (std::holds_alternative<std::monostate>(value)) {
      nulls.push_back(static_cast<std::uint32_t>(rows()));
    } else if (is_text()) [[unlikely]] {
      return add_number_as_text(value);
    } else if (const auto* const number = std::get_if<std::int64_t>(&value)) {
      add_word(static_cast<std::uint64_t>(*number));
    } else {
      const auto* const real = std::get_if<double>(&value);
      add_word(real != nullptr ? std::bit_cast<std::uint64_t>(*real)
                               : std::get<std::uint64_t>(value));
    }
    return 0;
  }

  /// Readers refuse a whole file for one string that is not UTF-8.
  void mend_text();
  /// It keeps its memory.
  void clear();

  [[nodiscard]] bool is_text() const { return type >= analysis::column_type::text; }
  [[nodiscard]] std::size_t rows() const { return words.size() + nulls.size(); }

  /// Whether equal values have equal words.
  [[nodiscard]] bool is_in_words() const { return !is_text() || has_few_texts; }

  [[nodiscard]] std::string_view text_at(std::size_t index) const {
    if (has_few_texts) return names_[words[index]];
    const std::size_t start = (index == 0 ? 0 : words[index - 1]) + sizeof(std::uint32_t);
    return {text_.view().data() + start, words[index] - start};
  }

  /// All values in Parquet's plain encoding, unless they are booleans or have few texts.
  [[nodiscard]] std::string_view plain() const {
    return is_text() ? text_.view() : as_text(std::as_bytes(std::span{words}));
  }

  analysis::column_type type;
  bool has_few_texts;
  std::vector<std::uint32_t> nulls;  ///< Their rows.
  /// For each value its bits, or where its text ends, or the number of its text.
  std::vector<std::uint64_t> words;

 private:
  /// The core that encodes has read this memory last.
  [[gnu::always_inline]] void add_word(std::uint64_t word) {
    detail::prefetch_ahead_of<256>(&words.emplace_back(word));
  }

  [[gnu::always_inline]] std::size_t add_text(std::string_view value) {
    const auto size = static_cast<std::uint32_t>(value.size());
    char* const start = text_.extend(sizeof size);
    detail::prefetch_ahead_of<512>(start);
    std::memcpy(start, &size, sizeof size);
    add_word((text_ << value).size());
    return size;
  }

  std::uint64_t number_of(std::string_view value);
  std::size_t add_number_as_text(const analysis::cell& value);

  decode::text_buffer text_;  ///< Each follows its length.
  std::vector<std::string> names_;
  boost::unordered_flat_map<std::string, std::uint64_t> by_text_;
  boost::unordered_flat_map<const char*, std::uint64_t> by_place_;
  const char* last_name_ = nullptr;
  std::uint64_t last_number_ = 0;
};

}  // namespace evtrace::inline v1::exports
