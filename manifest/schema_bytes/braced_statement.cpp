#include "manifest/schema_bytes/braced_statement.hpp"

#include <algorithm>
#include <evtrace/detail/statements/braces.hpp>

#include "base/schema_bytes/described_fields.hpp"
#include "manifest/tmf/item_types.hpp"
#include "manifest/tmf/tmf_text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

std::optional<described_fields> read_described(const statement& source,
                                               std::vector<value_map>& maps) {
  byte_reader bytes{bytes_of(source.described)};
  described_fields found = described_field_reader{maps}.read(bytes);
  return bytes.failed() ? std::nullopt : std::optional{std::move(found)};
}

/// The first of the same stored type, unless a later one is also shown in the same way.
item_type nearest_item(const field& argument) {
  if (argument.in == in_type::boolean) return item_named("ListLong");
  const item_type* found = nullptr;
  for (const item_type& type : item_types) {
    if (type.in != argument.in || type.length != argument.length.index) continue;
    if (found == nullptr || (type.out == argument.out && found->out != argument.out)) found = &type;
  }
  if (found == nullptr) fail("a log statement's schema is damaged");
  return *found;
}

}  // namespace

void state_in_wpp_terms(provider& owner, const std::string& format, byte_view described) {
  event& entry = owner.events[0];
  entry.statement->braces = format;
  entry.statement->described = as_text(described);
  std::vector<value_map> maps;
  const std::optional<described_fields> layout = read_described(*entry.statement, maps);
  if (!layout) fail("a log statement's schema is damaged");
  for (std::size_t i = 0; i < layout->member_names.size(); ++i) {
    const std::string name{layout->member_names[i]};
    const field& argument = layout->fields[layout->member_positions[i]];
    const bool has_size = std::ranges::count(layout->fields, name + "Bytes", &field::name) != 0;
    const item_type type = has_size ? item_named("HexDump") : nearest_item(argument);
    add_argument(owner, printable(name), type,
                 type.display == argument_display::list ? std::vector<std::string>{"false", "true"}
                                                        : std::vector<std::string>{});
  }
  entry.message = "%0";
  detail::brace_scanner{format}.scan(
      [&](char c) { append_tmf_literal(entry.message, {&c, 1}); },
      [&](const detail::replacement& next) {
        entry.message += fmt::format(
            "%{}!s!", statement::first_argument + static_cast<std::size_t>(next.argument));
      });
}

bool restore_arguments(provider& owner) {
  std::vector<value_map> maps;
  std::optional<described_fields> layout = read_described(*owner.events[0].statement, maps);
  if (!layout) return false;
  owner.templates[0].fields = std::move(layout->fields);
  owner.maps = std::move(maps);
  return true;
}

std::vector<std::size_t> argument_positions(const statement& source) {
  std::vector<value_map> maps;
  return read_described(source, maps).value_or(described_fields{}).member_positions;
}

}  // namespace evtrace::inline v1::model
