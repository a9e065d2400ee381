#include "manifest/tmf/tmf_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "manifest/tmf/item_types.hpp"
#include "manifest/tmf/tmf_text.hpp"

namespace evtrace::inline v1::model {

std::string write_tmf(const provider& owner) {
  const event& entry = owner.events[0];
  const statement& source = *entry.statement;
  std::string text =
      fmt::format("{} {} // SRC={} MJ= MN= PROVIDER={} EVTRACE=1\n", to_string(source.message_id),
                  owner.name, source.file, to_string(owner.id));
  text += fmt::format("#typev {} {} \"{}\" //   LEVEL={} FLAGS={} KEYWORDS={:#x} LINE={}",
                      source.file_line, entry.descriptor.id, entry.message, source.level_name,
                      source.flags_name, entry.descriptor.keywords, source.line);
  if (source.scope != scope_edge::none)
    text += source.scope == scope_edge::enter ? " SCOPE=enter" : " SCOPE=leave";
  text += " FUNC=" + source.function + "\n{\n";
  std::size_t insert = statement::first_argument;
  for (const field& argument : owner.fields_of(entry)) {
    text += fmt::format(
        "{}, Item{}{} -- {}\n", argument.name, item_type_of(argument, owner).name(),
        argument.names.empty() ? "" : fmt::format("({})", fmt::join(argument.names, ",")),
        insert++);
  }
  text += "}\n";
  if (source.described.empty()) return text;
  append_tmf_literal(text.append(tmf_format_comment).append("\""), source.braces);
  const std::span bytes{reinterpret_cast<const std::uint8_t*>(source.described.data()),
                        source.described.size()};
  return text + fmt::format("\"\n{}{:02x}\n", tmf_fields_comment, fmt::join(bytes, ""));
}

}  // namespace evtrace::inline v1::model
