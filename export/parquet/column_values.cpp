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
  const auto [place, is_new] = by_place_.try_emplace(last_name_ = value.data());
  if (is_new) {
    const auto [entry, is_added] = by_text_.try_emplace(as_utf8(value), names_.size());
    if (is_added) names_.push_back(entry->first);
    place->second = entry->second;
  }
  return last_number_ = place->second;
}

void column_values::mend_text() {
  // Most columns are ASCII, lengths and all.
  if (is_ascii(text_.view())) return;
  column_values mended{{.name = {}, .type = type}};
  for (std::size_t i = 0; i < words.size(); ++i)
    mended.add_text(is_utf8(text_at(i)) ? text_at(i) : std::string_view{as_utf8(text_at(i))});
  text_ = std::move(mended.text_);
  words = std::move(mended.words);
}

void column_values::clear() {
  nulls.clear();
  words.clear();
  text_.clear();
}

}  // namespace evtrace::inline v1::exports
