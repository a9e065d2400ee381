#include "decoder/schemas/event_schema.hpp"

#include "manifest/model/vocabulary.hpp"
#include "support/text.hpp"

namespace evtrace::inline v1::decode {

std::uint64_t event_schema::keyword_mask(std::string_view wanted) const {
  std::uint64_t by_name = 0;
  std::uint64_t by_text = 0;
  const auto consider = [&](std::string_view own_name, std::string_view text, std::uint64_t mask) {
    if (equal_ignoring_case(own_name, wanted)) by_name |= mask;
    if (equal_ignoring_case(text, wanted)) by_text |= mask;
  };
  for (const model::named_value& keyword : keywords)
    consider(keyword.name, keyword.message, keyword.value);
  for (const model::predefined& keyword : model::predefined_keywords())
    consider({}, keyword.text, keyword.value);
  return by_name != 0 ? by_name : by_text;
}

}  // namespace evtrace::inline v1::decode
