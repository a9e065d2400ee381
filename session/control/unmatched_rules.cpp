#include "session/control/unmatched_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sdk/common/provider_identity.hpp"
#include "session/drain/catalog.hpp"

namespace evtrace::inline v1::collect {
namespace {

std::string provider_of(const detail::filter_rule& rule) {
  return rule.pattern[0] != '\0' ? std::string{detail::padded_text(rule.pattern)}
                                 : "{" + to_string(rule.provider) + "}";
}

void add_unmatched_names(const catalog& seen, const detail::filter_rule& choice,
                         std::vector<std::string>& lines) {
  for (const std::string_view name : split(detail::padded_text(choice.event_names), ",")) {
    const auto has_it = [&](const auto& known) { return known.second.label().is_named(name); };
    // A statement that is turned off shows the session nothing.
    if (!name.starts_with('@') && std::ranges::none_of(seen.types(), has_it))
      lines.push_back(fmt::format("the event '{}' matched nothing", name));
  }
}

}  // namespace

std::string spec_of(const detail::filter_rule& rule) {
  std::string keywords{detail::padded_text(rule.keyword_names)};
  if (rule.any_keywords != 0)
    keywords += fmt::format("{}{:#x}", keywords.empty() ? "" : ",", rule.any_keywords);
  if (rule.level != 0) return fmt::format("{}:{}:{}", provider_of(rule), keywords, rule.level);
  return provider_of(rule) + (keywords.empty() ? "" : ":" + keywords);
}

std::vector<std::string> unmatched_rules(const pool& shared, const session_filter& filter) {
  catalog seen{shared.view()};
  if (seen.may_lack_some()) return {};
  seen.reload();
  const schema_list schemas = seen.schemas();
  std::vector<std::string> lines;
  for (const detail::filter_rule& rule : filter.rules) {
    add_unmatched_names(seen, rule, lines);
    if (rule.kind == detail::rule_kind::choose_events) continue;
    std::vector<detail::provider_identity> named;
    for (const auto& schema : schemas) {
      if (schema->is_statement) continue;
      if (const detail::provider_identity candidate{schema->bytes};
          rule.names(candidate.id, candidate.name))
        named.push_back(candidate);
    }
    if (named.empty()) {
      if (provider_of(rule) == "*") continue;
      lines.push_back(
          fmt::format("'{}' matched nothing: no program has written to such a provider; `evtrace "
                      "providers` lists a program's",
                      provider_of(rule)));
      continue;
    }
    for (const std::string_view keyword : split(detail::padded_text(rule.keyword_names), ",")) {
      if (std::ranges::any_of(named,
                              [&](const auto& owner) { return owner.keyword_mask(keyword) != 0; }))
        continue;
      lines.push_back(
          fmt::format("the keyword '{}' matched nothing in '{}'", keyword, provider_of(rule)));
    }
  }
  return lines;
}

}  // namespace evtrace::inline v1::collect
