#include "analysis/spans/span_query.hpp"

#include <deque>

#include "decoder/filter/event_filter.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::analysis {
namespace {

using decode::field_value;

/// `path` is what is left of it at this value. A name may hold dots itself.
const field_value* find_path(const field_value& value, std::string_view path) {
  const std::string& label = value.field->label();
  if (value.is_hidden() || !path.starts_with(label)) return nullptr;
  if (path.size() == label.size()) return &value;
  if (path[label.size()] != '.' || value.form != field_value::shape::structure) return nullptr;
  const field_value* found = nullptr;
  value.for_each_child([&](const field_value& member) {
    if (found == nullptr) found = find_path(member, path.substr(label.size() + 1));
  });
  return found;
}

void list_paths(const std::vector<model::field>& fields, const std::string& prefix,
                std::vector<std::string>& into) {
  for (const model::field& field : fields) {
    into.push_back(prefix + field.label());
    list_paths(field.members, prefix + field.label() + ".", into);
  }
}

}  // namespace

bool kind_pattern::matches(const span_kind& kind) {
  if (pattern_.empty()) return true;
  if (kind.index >= verdicts_.size()) verdicts_.resize(kind.index + 1);
  std::optional<bool>& verdict = verdicts_[kind.index];
  if (!verdict)
    verdict = pattern_ == kind.label() || decode::names_span(pattern_, kind.provider, kind.name);
  return *verdict;
}

void kind_pattern::require_among(const std::deque<span_kind>& kinds) {
  if (pattern_.empty()) return;
  std::vector<std::string> labels;
  for (const span_kind& kind : kinds) {
    if (matches(kind)) return;
    labels.push_back(kind.label());
  }
  throw unknown_name{fmt::format("no span is named '{}'; {}", pattern_,
                                 labels.empty()
                                     ? "the trace has no spans, Start/Stop pairs or scopes"
                                     : nearest_names(pattern_, std::move(labels)))};
}

span_query::span_query(span_criteria wanted)
    : wanted_{std::move(wanted)}, name_{wanted_.name}, field_exists_(wanted_.fields.size()) {}

void span_query::note_names(const decode::decoded_event& edge) {
  if (!noted_schemas_.insert(edge.schema->serial).second) return;
  std::vector<std::string> paths;
  list_paths(edge.schema->fields, "", paths);
  for (std::size_t i = 0; i < wanted_.fields.size(); ++i) {
    if (std::ranges::find(paths, wanted_.fields[i].path) != paths.end()) field_exists_[i] = true;
  }
  field_names_.insert(field_names_.end(), paths.begin(), paths.end());
}

bool span_query::holds(std::size_t condition, const decode::decoded_event& edge) {
  const auto& [path, wanted] = wanted_.fields[condition];
  for (std::size_t i = 0; i < edge.top_level.size(); ++i) {
    const field_value* const value = find_path(edge.field(i), path);
    if (value == nullptr) continue;
    if (values_.text(*value, *edge.schema) == wanted ||
        values_.text_with_units(*value, *edge.schema) == wanted)
      return true;
    if (value->form != field_value::shape::scalar || decode::is_absent(*value)) return false;
    // SQL shows a boolean as a number.
    return values_.plain_text(*value) == wanted ||
           (decode::kind_of(*value->field) == decode::value_kind::boolean &&
            wanted == (value->bits() != 0 ? "1" : "0"));
  }
  return false;
}

bool span_query::passes(const span& found, span_ends ends) {
  if (!name_.matches(*found.kind)) return false;
  if (!wanted_.fields.empty()) {
    if (ends.start != nullptr) {
      ends.start->restore(start_);
      note_names(start_);
    }
    if (ends.stop != nullptr) note_names(*ends.stop);
  }
  if (!found.selected || (wanted_.slower_than &&
                          (!found.ran_throughout() || found.time.length() <= *wanted_.slower_than)))
    return false;
  for (std::size_t i = 0; i < wanted_.fields.size(); ++i) {
    const bool is_met = (ends.start != nullptr && holds(i, start_)) ||
                        (ends.stop != nullptr && holds(i, *ends.stop));
    if (!is_met) return false;
  }
  return true;
}

void span_query::require_known_names(const std::deque<span_kind>& kinds) {
  name_.require_among(kinds);
  for (std::size_t i = 0; i < wanted_.fields.size(); ++i) {
    const std::string& path = wanted_.fields[i].path;
    if (field_exists_[i]) continue;
    throw unknown_name{fmt::format(
        "--where: none of these spans has a field '{}'; {}", path,
        field_names_.empty() ? "they have no fields" : nearest_names(path, field_names_))};
  }
}

}  // namespace evtrace::inline v1::analysis
