#include "export/parquet/column_values.hpp"

namespace evtrace::inline v1::exports {

std::size_t column_values::add_number_as_text(const analysis::cell& value) {
  if (const auto* const real = std::get_if<double>(&value))
    return add_text(fmt::format("{}", *real));
  const auto* const large = std::get_if<std::uint64_t>(&value);
  return add_text(large != nullptr ? std::to_string(*large)
                                   : std::to_string(std::get<std::int64_t>(value)));
}

std::uint64_t column_values::number_of(std::string_view value) {
  const auto [entry, is_new] = by_text_.try_emplace(as_utf8(value), names_.size());
  if (is_new) names_.push_back(entry->first);
  return by_place_[value.data()] = entry->second;
}

void column_values::mend_text() {
  if (text_.size() == 0) return;
  // A value may begin in the middle of what looks like a character of the one before.
  if (std::ranges::all_of(words,
                          [&](std::uint64_t end) {
                            return end >= text_.size() || (text_.view()[end] & 0xC0) != 0x80;
                          }) &&
      is_utf8(text_.view()))
    return;
  decode::text_buffer mended;
  std::vector<std::uint64_t> ends;
  ends.reserve(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    ends.push_back((mended << as_utf8(text_at(i))).size());
  text_ = std::move(mended);
  words = std::move(ends);
}

void column_values::clear() {
  nulls.clear();
  words.clear();
  text_.clear();
}

}  // namespace evtrace::inline v1::exports
