// The numbers are those of parquet.thrift, in Apache's parquet-format.
#include "export/parquet/column_chunk.hpp"

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <evtrace/detail/declaring/schema_format.hpp>

#include "base/text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::column_type;

namespace parquet {
enum physical_type : std::uint8_t { boolean = 0, int64 = 2, real = 5, byte_array = 6 };
enum encoding : std::uint8_t { plain = 0, rle = 3, rle_dictionary = 8 };
enum page_type : std::uint8_t { data_page = 0, dictionary_page = 2 };
enum converted_type : std::uint8_t { utf8 = 0, uint_64 = 14, json = 19 };
constexpr int optional = 1;
constexpr int zstd = 6;
}  // namespace parquet

constexpr thrift_struct::type int32_field = thrift_struct::i32;
constexpr thrift_struct::type int64_field = thrift_struct::i64;

parquet::physical_type physical_type_of(column_type type) {
  if (type >= column_type::text) return parquet::byte_array;
  return type == column_type::real      ? parquet::real
         : type == column_type::boolean ? parquet::boolean
                                        : parquet::int64;
}

template <class Number>
std::string_view raw_bytes(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// The lowest bit first, and filled up to a multiple of eight numbers.
template <class Number>
void append_packed(std::string& out, const std::vector<Number>& numbers, unsigned width) {
  std::size_t at = out.size();
  out.resize(at + (numbers.size() + 7) / 8 * width);
  std::uint64_t pending = 0;
  unsigned bits = 0;
  for (const Number number : numbers) {
    pending |= std::uint64_t{number} << bits;
    for (bits += width; bits >= 8; bits -= 8, pending >>= 8) out[at++] = static_cast<char>(pending);
  }
  if (bits != 0) out[at] = static_cast<char>(pending);
}

/// Parquet's hybrid of runs and packed bits, as a single stretch of either. zstd finds other runs.
template <class Number>
void append_hybrid(std::string& out, const std::vector<Number>& numbers, unsigned width) {
  if (std::ranges::adjacent_find(numbers, std::not_equal_to{}) == numbers.end()) {
    append_varint(out, numbers.size() << 1);
    out += raw_bytes(std::uint32_t{numbers.front()}).substr(0, (width + 7) / 8);
  } else {
    append_varint(out, (numbers.size() + 7) / 8 << 1 | 1);
    append_packed(out, numbers, width);
  }
}

template <class Number>
void add_range(thrift_struct& statistics, const column_values& values, std::size_t size = 8) {
  auto least = std::bit_cast<Number>(values.words[0]);
  Number most = least;
  for (const std::uint64_t word : values.words) {
    const auto number = std::bit_cast<Number>(word);
    // Readers rank NaN as they like, and would pass over it.
    if (std::isnan(number)) return;
    least = std::min(least, number);
    most = std::max(most, number);
  }
  if constexpr (std::is_floating_point_v<Number>) {
    least = least == 0 ? -0. : least;
    most = most == 0 ? 0. : most;
  }
  statistics.text(5, raw_bytes(most).substr(0, size)).text(6, raw_bytes(least).substr(0, size));
}

/// `distinct` is empty if the values have no dictionary.
void add_text_range(thrift_struct& statistics, const column_values& values,
                    std::span<const std::uint32_t> distinct) {
  constexpr std::size_t longest = 256;
  std::string_view least = values.text_at(0);
  std::string_view most = least;
  for (std::size_t i = 1; i < (distinct.empty() ? values.words.size() : distinct.size()); ++i) {
    const std::string_view text = values.text_at(distinct.empty() ? i : distinct[i]);
    least = std::min(least, text);
    most = std::max(most, text);
  }
  if (std::max(least.size(), most.size()) <= longest) statistics.text(5, most).text(6, least);
}

/// Parquet's definition levels: 0 for a null.
std::string levels_of(const column_values& values) {
  std::vector<std::uint8_t> present(values.rows(), 1);
  for (const std::uint32_t row : values.nulls) present[row] = 0;
  std::string levels;
  append_hybrid(levels, present, 1);
  return levels;
}

thrift_struct statistics_of(const column_values& values, std::span<const std::uint32_t> distinct) {
  thrift_struct statistics;
  statistics.number(3, int64_field, std::ssize(values.nulls));
  if (values.words.empty()) return statistics;
  switch (values.type) {
    case column_type::integer: add_range<std::int64_t>(statistics, values); break;
    case column_type::large_unsigned: add_range<std::uint64_t>(statistics, values); break;
    case column_type::boolean: add_range<std::uint64_t>(statistics, values, 1); break;
    case column_type::real: add_range<double>(statistics, values); break;
    case column_type::json: break;
    default: add_text_range(statistics, values, distinct);
  }
  return statistics;
}

}  // namespace

thrift_struct schema_element(const analysis::column& of) {
  thrift_struct element;
  element.number(1, int32_field, physical_type_of(of.type))
      .number(3, int32_field, parquet::optional)
      .text(4, of.name);
  const auto annotate = [&](parquet::converted_type old, int id, const thrift_struct& logical) {
    element.number(6, int32_field, old).inner(10, thrift_struct{}.inner(id, logical));
  };
  if (of.type == column_type::large_unsigned) {
    annotate(parquet::uint_64, 10, thrift_struct{}.byte(1, 64).flag(2, false));
  } else if (of.type == column_type::json) {
    annotate(parquet::json, 12, {});
  } else if (of.type >= column_type::text) {
    annotate(parquet::utf8, 1, {});
  }
  return element;
}

chunk_encoder::chunk_encoder() : compressor_{ZSTD_createCCtx(), ZSTD_freeCCtx} {
  if (!compressor_) throw std::bad_alloc{};
}

/// False as soon as the values turn out to repeat too seldom.
bool chunk_encoder::build_dictionary(const column_values& values) {
  const std::size_t count = values.words.size();
  if (count == 0 || values.type == column_type::boolean) return false;
  const std::size_t most = std::min<std::size_t>(count / 4 + 1, 1 << 13);
  slots_.assign(std::bit_ceil(4 * most), 0);
  distinct_.clear();
  codes_.clear();
  const bool is_text = values.is_text() && !values.has_few_texts;
  const auto equal = [&](std::size_t a, std::size_t b) {
    return is_text ? values.text_at(a) == values.text_at(b) : values.words[a] == values.words[b];
  };
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i != 0 && equal(i, i - 1)) {
      codes_.push_back(codes_.back());
      continue;
    }
    std::size_t slot = is_text ? std::hash<std::string_view>{}(values.text_at(i))
                               : detail::combine_hash(values.words[i], 0);
    for (slot &= slots_.size() - 1; slots_[slot] != 0 && !equal(i, distinct_[slots_[slot] - 1]);)
      slot = (slot + 1) & (slots_.size() - 1);
    if (slots_[slot] == 0) {
      if (distinct_.size() == most) return false;
      distinct_.push_back(i);
      slots_[slot] = static_cast<std::uint32_t>(distinct_.size());
    }
    codes_.push_back(slots_[slot] - 1);
  }
  return true;
}

void chunk_encoder::append_plain(const column_values& values, std::size_t index) {
  if (values.is_text()) {
    const std::string_view text = values.text_at(index);
    page_ << raw_bytes(static_cast<std::uint32_t>(text.size())) << text;
  } else {
    page_ << raw_bytes(values.words[index]);
  }
}

std::size_t chunk_encoder::append_page(int type, int header_id, const thrift_struct& header,
                                       std::string& out) {
  compressed_.resize(std::max(compressed_.size(), ZSTD_compressBound(page_.size())));
  const std::size_t size =
      ZSTD_compressCCtx(compressor_.get(), compressed_.data(), compressed_.size(),
                        page_.view().data(), page_.size(), 1);
  if (ZSTD_isError(size) != 0) fail("zstd: {}", ZSTD_getErrorName(size));
  const std::string head = thrift_struct{}
                               .number(1, int32_field, type)
                               .number(2, int32_field, std::ssize(page_.view()))
                               .number(3, int32_field, static_cast<std::int64_t>(size))
                               .inner(header_id, header)
                               .bytes();
  out.append(head).append(compressed_, 0, size);
  return head.size() + page_.size();
}

thrift_struct chunk_encoder::encode(column_values& values, std::uint64_t offset, std::string& out,
                                    std::int64_t& plain_size) {
  const auto here = [&] { return static_cast<std::int64_t>(offset + out.size()); };
  values.mend_text();
  const std::int64_t start = here();
  std::size_t plain = 0;
  const bool has_dictionary = build_dictionary(values);
  if (has_dictionary) {
    page_.clear();
    for (const std::uint32_t index : distinct_) append_plain(values, index);
    plain += append_page(parquet::dictionary_page, 7,
                         thrift_struct{}
                             .number(1, int32_field, std::ssize(distinct_))
                             .number(2, int32_field, parquet::plain),
                         out);
  }

  const std::int64_t data_start = here();
  const auto rows = static_cast<std::int64_t>(values.rows());
  const std::string levels = levels_of(values);
  page_.clear();
  page_ << raw_bytes(static_cast<std::uint32_t>(levels.size())) << levels;
  std::string bits;
  if (has_dictionary) {
    const auto width = std::max(1U, static_cast<unsigned>(std::bit_width(distinct_.size() - 1)));
    append_hybrid(bits += static_cast<char>(width), codes_, width);
  } else if (values.type == column_type::boolean) {
    append_packed(bits, values.words, 1);
  } else if (!values.is_text()) {
    page_ << as_text(std::as_bytes(std::span{values.words}));
  } else {
    for (std::size_t i = 0; i < values.words.size(); ++i) append_plain(values, i);
  }
  page_ << bits;
  plain += append_page(
      parquet::data_page, 5,
      thrift_struct{}
          .number(1, int32_field, rows)
          .number(2, int32_field, has_dictionary ? parquet::rle_dictionary : parquet::plain)
          .number(3, int32_field, parquet::rle)
          .number(4, int32_field, parquet::rle),
      out);
  plain_size += static_cast<std::int64_t>(plain);

  std::string encodings =
      thrift_struct::element(parquet::plain) + thrift_struct::element(parquet::rle);
  if (has_dictionary) encodings += thrift_struct::element(parquet::rle_dictionary);
  thrift_struct about;
  about.number(1, int32_field, physical_type_of(values.type))
      .elements(2, int32_field, encodings.size(), encodings)
      .elements(3, thrift_struct::binary, 1, thrift_struct::element(values.name))
      .number(4, int32_field, parquet::zstd)
      .number(5, int64_field, rows)
      .number(6, int64_field, static_cast<std::int64_t>(plain))
      .number(7, int64_field, here() - start)
      .number(9, int64_field, data_start);
  if (has_dictionary) about.number(11, int64_field, start);
  about.inner(12,
              statistics_of(values, has_dictionary ? distinct_ : std::span<const std::uint32_t>{}));
  return thrift_struct{}.number(2, int64_field, 0).inner(3, about);
}

}  // namespace evtrace::inline v1::exports
