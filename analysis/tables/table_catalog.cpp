#include "analysis/tables/table_catalog.hpp"

#include "decoder/text/json_fields.hpp"

namespace evtrace::inline v1::analysis {
namespace {

column_type column_type_of(const model::field& field) {
  if (!field.members.empty() || static_cast<bool>(field.count)) return column_type::json;
  switch (decode::kind_of(field)) {
    case decode::value_kind::integer:
      return field.in == model::in_type::uint64 ? column_type::large_unsigned
                                                : column_type::integer;
    case decode::value_kind::boolean: return column_type::integer;
    case decode::value_kind::real: return column_type::real;
    default: return column_type::text;
  }
}

}  // namespace

std::string table_catalog::name_set::take(const std::string& wanted) {
  const auto folded = [](std::string name) {
    std::ranges::transform(name, name.begin(), detail::to_upper);
    return name;
  };
  std::string name = wanted;
  std::size_t& uses = uses_[folded(wanted)];
  if (++uses == 1) return name;
  for (;; ++uses) {
    name = fmt::format("{}_{}", wanted, uses);
    if (uses_.emplace(folded(name), 1).second) return name;
  }
}

table_catalog::table_catalog() {
  using enum column_type;
  const column time{"time_ns"};
  const column provider{"provider", text};
  const column name{"name", text};
  const column process{"pid"};
  const column thread{"tid"};
  const column activity{"activity", text};
  const column level{"level"};
  const column message{"message", text};
  // clang-format off
  tables = {
      {"events", {time, provider, {"event", text}, {"id"}, level, process, thread, activity,
                  {"related_activity", text}, message, {"fields", json}}},
      {"spans", {provider, name, {"start_ns"}, {"duration_ns"}, process, thread, activity,
                 {"parent", text}, {"state", text}}},
      {"counters", {time, provider, name, {"value", mixed}, process, thread}},
      {"logs", {time, provider, level, process, thread, activity, {"file", text}, {"line"},
                {"function", text}, message}}};
  // clang-format on
}

table_catalog::placement table_catalog::place(const decode::decoded_event& event) {
  const auto [entry, is_new] = of_events_.try_emplace({event.provider_label(), event.name_label()});
  event_table& known = entry->second;
  if (is_new) {
    known.index = tables.size();
    tables.push_back({table_names_.take(printable(entry->first.first + "/" + entry->first.second)),
                      {{"time_ns"}, {"pid"}, {"tid"}, {"activity", column_type::text}}});
    for (const column& first : tables.back().columns) known.column_names.take(first.name);
  }
  std::vector<column>& columns = tables[known.index].columns;
  placement found{known.index, {}};
  const std::vector<std::string> keys = decode::field_keys(*event.schema);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const model::field& field = event.schema->fields[i];
    if (field.notes.hidden || field.out == model::out_type::hidden) {
      found.columns.push_back(SIZE_MAX);
      continue;
    }
    const auto [at, is_added] = known.columns.try_emplace(keys[i], columns.size());
    if (is_added)
      columns.push_back({known.column_names.take(printable(keys[i])), column_type_of(field)});
    if (columns[at->second].type != column_type_of(field))
      columns[at->second].type = column_type::mixed;
    found.columns.push_back(at->second);
  }
  return found;
}

}  // namespace evtrace::inline v1::analysis
