// The numbers are those of parquet.thrift, in Apache's parquet-format.
#include "export/parquet/column_chunk.hpp"

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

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
  const std::size_t start = out.size();
  const std::size_t size = (numbers.size() + 7) / 8 * width;
  std::uint64_t pending = 0;
  out.resize(start + size + sizeof pending);
  char* to = &out[start];
  for (unsigned bits = 0; const Number number : numbers) {
    pending |= std::uint64_t{number} << bits;
    bits += width;
    std::memcpy(to, &pending, sizeof pending);
    to += bits / 8;
    pending >>= bits / 8 * 8;
    bits %= 8;
  }
  out.resize(start + size);
}

/// This form becomes one memcmp.
template <class Number>
bool are_all_equal(const std::vector<Number>& numbers) {
  return std::equal(numbers.begin() + 1, numbers.end(), numbers.begin());
}

/// Parquet's hybrid of runs and packed bits, as a single stretch of either. zstd finds other runs.
template <class Number>
void append_hybrid(std::string& out, const std::vector<Number>& numbers, unsigned width) {
  if (are_all_equal(numbers)) {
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

void add_text_range(thrift_struct& statistics, const column_values& values) {
  constexpr std::size_t longest = 256;
  const auto first_of = [](std::string_view text) {
    return text.empty() ? 0 : static_cast<unsigned char>(text[0]);
  };
  std::string_view least = values.text_at(0);
  std::string_view most = least;
  for (std::size_t i = 1; i < values.words.size(); ++i) {
    const std::string_view text = values.text_at(i);
    // The first character mostly decides, which spares a call.
    if (first_of(text) <= first_of(least)) least = std::min(least, text);
    if (first_of(text) >= first_of(most)) most = std::max(most, text);
  }
  if (std::max(least.size(), most.size()) <= longest) statistics.text(5, most).text(6, least);
}

/// Parquet's definition levels: 0 for a null.
std::string levels_of(const column_values& values) {
  std::vector<std::uint8_t> present(values.rows(), 1);
  for (const std::uint32_t row : values.nulls) present[row] = 0;
  std::string levels;
  append_hybrid(levels, present, 1);
  return std::string{raw_bytes(static_cast<std::uint32_t>(levels.size()))} + levels;
}

/// The values may be only the distinct ones.
thrift_struct statistics_of(const column_values& values, std::int64_t nulls) {
  thrift_struct statistics;
  statistics.number(3, int64_field, nulls);
  if (values.words.empty()) return statistics;
  switch (values.type) {
    case column_type::integer: add_range<std::int64_t>(statistics, values); break;
    case column_type::large_unsigned: add_range<std::uint64_t>(statistics, values); break;
    case column_type::boolean: add_range<std::uint64_t>(statistics, values, 1); break;
    case column_type::real: add_range<double>(statistics, values); break;
    case column_type::json: break;
    default: add_text_range(statistics, values);
  }
  return statistics;
}

struct dictionary {
  column_values distinct;
  std::vector<std::uint32_t> codes{};  ///< For each value, its place among those.
};

/// Empty as soon as the values turn out to repeat too seldom.
template <class ValueAt>
std::optional<dictionary> dictionary_of(const column_values& values, ValueAt value_at) {
  const std::size_t count = values.words.size();
  dictionary found{column_values{{.name = {}, .type = values.type}}};
  found.codes.resize(count);
  using value = decltype(value_at(0));
  boost::unordered_flat_map<value, std::uint32_t, std::hash<value>> places;
  const bool is_constant = values.is_in_words() && are_all_equal(values.words);
  for (std::size_t i = 0; i < (is_constant ? 1 : count); ++i) {
    if (i != 0 && value_at(i) == value_at(i - 1)) {
      found.codes[i] = found.codes[i - 1];
      continue;
    }
    const auto [place, is_new] = places.try_emplace(value_at(i), places.size());
    found.codes[i] = place->second;
    if (!is_new) continue;
    if (!values.has_few_texts &&
        places.size() > std::min({count / 4 + 1, 1024 + i / 8, std::size_t{1} << 13}))
      return std::nullopt;
    found.distinct.add(values.is_text() ? analysis::cell{values.text_at(i)} : values.words[i]);
  }
  return found;
}

std::optional<dictionary> dictionary_of(const column_values& values) {
  if (values.words.empty() || values.type == column_type::boolean) return std::nullopt;
  if (values.is_in_words())
    return dictionary_of(values, [&](std::size_t i) { return values.words[i]; });
  return dictionary_of(values, [&](std::size_t i) { return values.text_at(i); });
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

void column_chunk::append_page(int type, int header_id, const thrift_struct& header,
                               std::string_view front, std::string_view rest) {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> compressor{
      ZSTD_createCCtx(), ZSTD_freeCCtx};
  thread_local std::string page;
  thread_local std::string compressed;
  if (!compressor) throw std::bad_alloc{};
  page.assign(front) += rest;
  compressed.resize(std::max(compressed.size(), ZSTD_compressBound(page.size())));
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_compressionLevel, 1);
  // What repeats in a column does so soon, and a small table stays in the cache.
  ZSTD_CCtx_setParameter(compressor.get(), ZSTD_c_hashLog, 11);
  const std::size_t size = ZSTD_compress2(compressor.get(), compressed.data(), compressed.size(),
                                          page.data(), page.size());
  if (ZSTD_isError(size) != 0) fail("zstd: {}", ZSTD_getErrorName(size));
  const std::string head = thrift_struct{}
                               .number(1, int32_field, type)
                               .number(2, int32_field, std::ssize(page))
                               .number(3, int32_field, static_cast<std::int64_t>(size))
                               .inner(header_id, header)
                               .bytes();
  pages.append(head).append(compressed, 0, size);
  plain_size += std::ssize(head) + std::ssize(page);
}

column_chunk::column_chunk(column_values& values) : rows{static_cast<std::int64_t>(values.rows())} {
  values.mend_text();
  const std::optional<dictionary> known = dictionary_of(values);
  std::string bits;
  if (known) {
    append_page(parquet::dictionary_page, 7,
                thrift_struct{}
                    .number(1, int32_field, std::ssize(known->distinct.words))
                    .number(2, int32_field, parquet::plain),
                known->distinct.plain());
    dictionary_size_ = std::ssize(pages);
    const auto width =
        std::max(1U, static_cast<unsigned>(std::bit_width(known->distinct.words.size() - 1)));
    append_hybrid(bits += static_cast<char>(width), known->codes, width);
  } else if (values.type == column_type::boolean) {
    append_packed(bits, values.words, 1);
  }
  append_page(parquet::data_page, 5,
              thrift_struct{}
                  .number(1, int32_field, rows)
                  .number(2, int32_field, known ? parquet::rle_dictionary : parquet::plain)
                  .number(3, int32_field, parquet::rle)
                  .number(4, int32_field, parquet::rle),
              levels_of(values), bits.empty() ? values.plain() : bits);
  statistics_ = statistics_of(known ? known->distinct : values, std::ssize(values.nulls));
}

thrift_struct column_chunk::description(const analysis::column& of, std::int64_t offset) const {
  std::string encodings =
      thrift_struct::element(parquet::plain) + thrift_struct::element(parquet::rle);
  if (dictionary_size_ != 0) encodings += thrift_struct::element(parquet::rle_dictionary);
  thrift_struct about;
  about.number(1, int32_field, physical_type_of(of.type))
      .elements(2, int32_field, encodings.size(), encodings)
      .elements(3, thrift_struct::binary, 1, thrift_struct::element(of.name))
      .number(4, int32_field, parquet::zstd)
      .number(5, int64_field, rows)
      .number(6, int64_field, plain_size)
      .number(7, int64_field, std::ssize(pages))
      .number(9, int64_field, offset + dictionary_size_);
  if (dictionary_size_ != 0) about.number(11, int64_field, offset);
  return thrift_struct{}.number(2, int64_field, 0).inner(3, about.inner(12, statistics_));
}

}  // namespace evtrace::inline v1::exports
