#include "cli/provider_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/model/levels.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/quantities.hpp"

namespace evtrace::inline v1::cli {

detail::filter_rule make_rule(std::string_view provider, std::string_view keywords,
                              std::string_view level) {
  const std::string option = fmt::format("-p {}", provider);
  detail::filter_rule rule;
  if (const auto id = guid::parse(provider)) {
    rule.provider = *id;
  } else if (provider.empty() || provider.size() >= rule.pattern.size() ||
             provider.starts_with('{')) {
    throw usage_error{option +
                      ": give a provider's name, a pattern with *, or a GUID as "
                      "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"};
  } else {
    detail::set_padded_text(rule.pattern, provider);
  }
  std::string names;
  for (const std::string_view keyword : split(keywords, ",+|() ")) {
    if (keyword == "*") {
      rule.any_keywords = UINT64_MAX;
    } else if (detail::is_digit(keyword[0])) {
      rule.any_keywords |= to_number(option, keyword, UINT64_MAX);
    } else {
      names += (names.empty() ? "" : ",") + std::string{keyword};
    }
  }
  if (names.size() > rule.keyword_names.size())
    throw usage_error{option + ": the keywords' names exceed 128 characters; give a mask"};
  detail::set_padded_text(rule.keyword_names, names);
  if (!level.empty()) rule.level = to_level(option, level);
  return rule;
}

detail::filter_rule parse_spec(std::string_view spec) {
  const auto take_part = [&spec] {
    const std::string_view part = spec.substr(0, spec.find(':'));
    spec.remove_prefix(std::min(spec.size(), part.size() + 1));
    return part;
  };
  const std::string_view provider = take_part();
  const std::string_view keywords = take_part();
  const auto is_keywords = [&](std::string_view level) {
    return equal_ignoring_case(level, keywords);
  };
  if (spec.empty() && std::ranges::any_of(std::span{model::standard_levels}.subspan(1), is_keywords,
                                          &model::level_names::word))
    tell(fmt::format("-p {0}:{1} asks for a keyword; for the level, write {0}::{1}", provider,
                     keywords));
  return make_rule(provider, keywords, spec);
}

}  // namespace evtrace::inline v1::cli
