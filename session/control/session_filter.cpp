#include "session/control/session_filter.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

void check_size(const session_filter& filter) {
  constexpr std::size_t most_processes = detail::filter_head{}.processes.size();
  if (filter.rules.size() > detail::stored_filter::most_rules ||
      filter.processes.size() > most_processes) {
    fail("a trace session takes at most {} providers or patterns, and {} process ids",
         detail::stored_filter::most_rules, most_processes);
  }
}

void store_filter(const detail::slot_view& session, const session_filter& filter) {
  check_size(filter);
  detail::filter_head head{.rule_count = static_cast<std::uint32_t>(filter.rules.size()),
                           .process_count = static_cast<std::uint32_t>(filter.processes.size())};
  std::ranges::copy(filter.processes, head.processes.begin());
  if (filter.pid_namespace != 0 && head.process_count < head.processes.size())
    head.processes[head.process_count++] = filter.pid_namespace;
  detail::stored_filter& spare = (*session.filters)[(session.slot->filter_version + 1) % 2];
  spare.head.store(head);
  for (std::size_t i = 0; i < filter.rules.size(); ++i) spare.rules[i].store(filter.rules[i]);
  ++session.slot->filter_version;
}

session_filter load_filter(const detail::slot_view& session) {
  const detail::stored_filter& current = (*session.filters)[session.slot->filter_version % 2];
  const detail::filter_head head = current.head.load();
  session_filter filter;
  for (std::size_t i = 0; i < head.rule_count && i < current.rules.size(); ++i)
    filter.rules.push_back(current.rules[i].load());
  for (std::size_t i = 0; i < head.process_count && i < head.processes.size(); ++i)
    filter.processes.push_back(head.processes[i]);
  filter.pid_namespace = head.pid_namespace();
  if (filter.pid_namespace != 0) filter.processes.pop_back();
  return filter;
}

detail::filter_rule event_choice_of(const session_filter& filter) {
  const auto found =
      std::ranges::find(filter.rules, detail::rule_kind::choose_events, &detail::filter_rule::kind);
  return found != filter.rules.end() ? *found : detail::filter_rule{};
}

void remove_rules_like(session_filter& filter, const detail::filter_rule& rule) {
  std::erase_if(filter.rules, [&](const detail::filter_rule& other) {
    return other.adds_stack() == rule.adds_stack() && other.provider == rule.provider &&
           detail::equal_ignoring_case(detail::padded_text(other.pattern),
                                       detail::padded_text(rule.pattern));
  });
}

void replace_rule(session_filter& filter, const detail::filter_rule& rule) {
  remove_rules_like(filter, rule);
  filter.rules.push_back(rule);
}

}  // namespace evtrace::inline v1::collect
