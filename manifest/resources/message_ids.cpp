#include "manifest/resources/message_ids.hpp"

namespace evtrace::inline v1::model {
namespace {

std::pair<std::string, std::string> key_of(const message_ids::reference& wanted) {
  return {string_id(wanted.text).value_or("\n" + wanted.text), wanted.standard_name};
}

}  // namespace

message_ids::message_ids(const manifest_source& source) {
  for (const xml_element& entry : source.numbered_messages) {
    const auto id = entry.number("value", UINT32_MAX - 1);
    if (!id) continue;
    if (strings_.contains(static_cast<wevt::message_id>(*id)))
      entry.found->error(entry.at(), "two messages have the value {:#x}", *id);
    assign({entry.text("message"), "", entry.at()}, static_cast<wevt::message_id>(*id));
  }
}

void message_ids::begin_provider() {
  ++providers_;
  counts_.clear();
}

wevt::message_id message_ids::id_for(const reference& wanted, message_kind kind,
                                     std::optional<std::uint32_t> number) {
  // $(mc.Symbol) is a message of another file.
  if (wanted.text.empty() || (wanted.text.starts_with("$(") && !string_id(wanted.text)))
    return wevt::no_message;
  if (const auto known = id_of_string_.find(key_of(wanted)); known != id_of_string_.end())
    return known->second;
  return assign(wanted, static_cast<std::uint32_t>(kind) << 28 | (providers_ - 1) % 16 << 24 |
                            ((number ? *number : ++counts_[kind]) & 0xFFFFFF));
}

wevt::message_id message_ids::assign(const reference& wanted, wevt::message_id id) {
  // mc.exe's scheme runs out with 17 providers, or with the opcodes of tasks that are 256 apart.
  while (!strings_.emplace(id, wanted).second) id = next_spare_++;
  id_of_string_.emplace(key_of(wanted), id);
  return id;
}

message_table message_ids::table_in(std::span<const xml_element> cultures, findings& found) const {
  string_table texts = strings_of(cultures);
  message_table table;
  for (const auto& [id, wanted] : strings_) {
    const std::optional<std::string> name = string_id(wanted.text);
    if (name && !texts.contains(*name))
      found.error(wanted.at, "the string '{}' is not in the string table", *name);
    const std::string_view text = name ? texts[*name] : wanted.text;
    if (to_utf16(text).size() <= longest_message_units) {
      table.emplace(id, text);
    } else {
      found.error(wanted.at, "its message is longer than the limit of {} characters",
                  longest_message_units);
    }
  }
  return table;
}

}  // namespace evtrace::inline v1::model
