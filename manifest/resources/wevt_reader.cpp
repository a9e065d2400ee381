#include "manifest/resources/wevt_reader.hpp"

#include <algorithm>
#include <set>

#include "base/model/vocabulary.hpp"
#include "manifest/resources/bin_xml.hpp"
#include "manifest/resources/wevt_cursor.hpp"
#include "manifest/xml/message_parameters.hpp"

namespace evtrace::inline v1::model {
namespace {

/// The resource does not hold the type, but by custom the name ends in it.
std::string guess_channel_type(std::string_view name) {
  for (const char* type : {"Admin", "Analytic", "Debug"}) {
    if (name.ends_with(type)) return type;
  }
  return "Operational";
}

class wevt_provider_reader {
 public:
  wevt_provider_reader(wevt_cursor& in, const message_table& messages,
                       const parameter_table& parameters)
      : in_{in}, messages_{messages}, parameters_{parameters} {}

  provider read(const wevt::provider_entry& entry) {
    const auto header = in_.read_header<wevt::provider_header>(entry.at, wevt::tag("WEVT"));
    for (std::size_t i = 0; i < header.lists; ++i) {
      const auto list =
          in_.read<wevt::list_entry>(entry.at + sizeof header + i * sizeof(wevt::list_entry));
      lists_[list.kind] = list.at;
    }
    result_.id = entry.id;
    result_.message = text(header.message);
    read_attributes();
    // Version 3 does not hold the name.
    if (result_.name.empty()) result_.name = result_.message;
    if (result_.name.empty()) result_.name = "Provider-" + to_string(entry.id);
    read_labels();
    for_each<wevt::event_entry>(wevt::list_kind::events, wevt::tag("EVNT"),
                                [&](const auto& next, std::size_t) { read_event(next); });
    std::erase_if(result_.channels,
                  [&](const channel& next) { return undeclared_channels_.contains(next.name); });
    return std::move(result_);
  }

 private:
  /// By value. An opcode's has its task in the lower 16 bits.
  using label_names = std::map<std::uint64_t, std::string>;

  template <class Entry, class Visit>
  void for_each(wevt::list_kind kind, std::uint32_t magic, Visit visit) {
    if (lists_[kind] == 0) return;
    const auto header = in_.read_header<wevt::list_header>(lists_[kind], magic);
    std::size_t at = lists_[kind] + sizeof header + (kind == wevt::list_kind::events ? 4 : 0);
    for (std::size_t i = 0; i < header.count; ++i, at += sizeof(Entry))
      visit(in_.read<Entry>(at), at);
  }

  std::string copy_of(const std::string& original) {
    in_.count(original.size());
    return original;
  }

  std::string text(wevt::message_id id) {
    const auto found = messages_.find(id);
    return found != messages_.end() ? copy_of(found->second) : "";
  }

  void read_attributes() {
    using entry = wevt::attribute_entry;
    for_each<entry>(wevt::list_kind::provider_attributes, wevt::tag("PRVA"),
                    [&](const entry& next, std::size_t) {
                      if (next.what == entry::provider_name)
                        result_.name = in_.terminated(next.value);
                      if (next.what == entry::control_guid)
                        result_.control_id = in_.read<guid>(next.value);
                      if (next.what != entry::group_guid) return;
                      result_.has_traits = true;
                      result_.group_id = in_.read<guid>(next.value);
                    });
    for_each<entry>(wevt::list_kind::event_attributes, wevt::tag("EVTA"),
                    [&](const entry& next, std::size_t) {
                      if ((next.what & 0xFF) == entry::event_name)
                        event_names_[next.what >> 8] = in_.terminated(next.value);
                    });
  }

  /// Calls `declare` for those that are not Windows' own.
  template <class Entry, class Declare>
  void read_list(wevt::list_kind kind, std::uint32_t magic, label_names& names, Declare declare) {
    for_each<Entry>(kind, magic, [&](const Entry& next, std::size_t) {
      named_value label{in_.name(next.name), next.value, text(next.message)};
      names.emplace(label.value, label.name);
      if (!label.name.starts_with("win:")) declare(std::move(label));
    });
  }

  void read_labels() {
    using enum wevt::list_kind;
    using wevt::tag;
    std::map<std::uint64_t, std::size_t> task_positions;
    read_list<wevt::level_or_opcode_entry>(levels, tag("LEVL"), levels_, [&](named_value next) {
      result_.levels.push_back(std::move(next));
    });
    read_list<wevt::keyword_entry>(keywords, tag("KEYW"), keywords_, [&](named_value next) {
      result_.keywords.push_back(std::move(next));
    });
    read_list<wevt::task_entry>(tasks, tag("TASK"), tasks_, [&](named_value next) {
      if (next.value != 0) task_positions.emplace(next.value, result_.tasks.size());
      result_.tasks.push_back({std::move(next)});
    });
    read_list<wevt::level_or_opcode_entry>(opcodes, tag("OPCO"), opcodes_, [&](named_value next) {
      const auto owner = task_positions.find(next.value & 0xFFFF);
      next.value >>= 16;
      (owner != task_positions.end() ? result_.tasks[owner->second].opcodes : result_.opcodes)
          .push_back(std::move(next));
    });
    for_each<wevt::channel_entry>(channels, tag("CHAN"), [&](const auto& next, std::size_t at) {
      channel added{{in_.name(next.name), next.value, text(next.message)}};
      if (next.is_imported == 0 || find_predefined(predefined_channels(), added.name) == nullptr)
        added.type = guess_channel_type(added.name);
      channel_positions_[at] = result_.channels.size();
      result_.channels.push_back(std::move(added));
    });
  }

  /// Declares a value that the resource has no name for.
  template <class Label>
  std::string name_of(std::uint64_t value, bool is_named, label_names& names,
                      std::span<const predefined> standard, std::vector<Label>& declared,
                      std::string_view kind, int shift = 0) {
    if (value == 0 && !is_named) return {};
    if (!names.contains(value << shift)) {
      if (const predefined* const known = find_predefined(standard, value))
        return std::string{known->name};
      names[value << shift] = fmt::format("{}{}", kind, value);
      declared.emplace_back().name = names[value << shift];
      declared.back().value = value;
    }
    return copy_of(names[value << shift]);
  }

  void read_event(const wevt::event_entry& entry) {
    const event_descriptor& descriptor = entry.descriptor;
    event added{
        .descriptor = descriptor,
        .name = copy_of(event_names_[std::uint32_t{descriptor.id} << 8 | descriptor.version]),
        .message = text(entry.message)};
    if (added.message.find("%%") != std::string::npos)
      added.message = copy_of(insert_parameters(added.message, parameters_, 1 << 20));
    descriptor_texts& names = added.references;
    names.level = name_of(descriptor.level, entry.level != 0, levels_, predefined_levels(),
                          result_.levels, "Level");
    names.task = name_of(descriptor.task, entry.task != 0, tasks_, predefined_tasks(),
                         result_.tasks, "Task");
    const auto of_task = opcodes_.find(std::uint64_t{descriptor.opcode} << 16 | descriptor.task);
    names.opcode = descriptor.task != 0 && of_task != opcodes_.end()
                       ? copy_of(of_task->second)
                       : name_of(descriptor.opcode, entry.opcode != 0, opcodes_,
                                 predefined_opcodes(), result_.opcodes, "Opcode", 16);
    std::uint64_t keywords = descriptor.keywords;
    if (const auto listed = channel_positions_.find(entry.channel);
        listed != channel_positions_.end()) {
      const channel& used = result_.channels[listed->second];
      const std::uint64_t bit = channel_keyword(listed->second);
      // A standard channel that is used without being imported has no bit.
      if (used.type.empty() && (keywords & bit) == 0) undeclared_channels_.insert(used.name);
      names.channel = copy_of(used.name);
      keywords &= ~bit;
    }
    for (; keywords != 0; keywords &= keywords - 1) {
      names.keywords.push_back(name_of(keywords & -keywords, true, keywords_, predefined_keywords(),
                                       result_.keywords, "Keyword"));
    }
    if (entry.layout != 0) added.layout = template_at(entry.layout);
    result_.events.push_back(std::move(added));
  }

  std::size_t template_at(wevt::offset at) {
    const auto [known, is_new] = template_positions_.emplace(at, result_.templates.size());
    if (!is_new) return known->second;
    const auto header = in_.read_header<wevt::template_header>(at, wevt::tag("TEMP"));
    event_template layout{.id = fmt::format("Template{}", result_.templates.size() + 1),
                          .fields = read_fields(header, 0, header.top_level, nullptr)};
    if (header.form == wevt::template_header::of_user_data && header.size > sizeof header)
      layout.user_data = read_bin_xml(in_.bytes(at + sizeof header, header.size - sizeof header));
    result_.templates.push_back(std::move(layout));
    return known->second;
  }

  /// `outer` has the fields before the struct that these are the members of.
  std::vector<field> read_fields(const wevt::template_header& header, std::size_t first,
                                 std::size_t count, const std::vector<field>* outer) {
    using entry = wevt::property_entry;
    std::vector<field> fields;
    for (std::size_t i = first; i < first + count; ++i) {
      const std::size_t at = header.properties + i * sizeof(entry);
      const auto next = in_.read<entry>(at);
      const auto extent_of = [&](std::size_t number, bool in_field) {
        if (!in_field) return number != 0 ? extent{extent::source::fixed, number} : extent{};
        const bool is_sibling = number >= first && number < i;
        if (!is_sibling && (outer == nullptr || number >= outer->size()))
          fail("its WEVT_TEMPLATE is damaged: no earlier field sizes that at offset {:#x}", at);
        return extent{extent::source::sibling, 0,
                      copy_of(is_sibling ? fields[number - first].name : (*outer)[number].name)};
      };
      field added{.name = in_.name(next.name),
                  .length = extent_of(next.length, (next.flags & entry::length_in_field) != 0),
                  .count = extent_of(next.count, (next.flags & entry::count_in_field) != 0)};
      if ((next.flags & entry::is_struct) == 0) {
        added.in = static_cast<in_type>(next.types & 0xFF);
        if (const auto out = static_cast<std::uint16_t>(next.types >> 8);
            out != out_type_number("", added.in))
          added.out = out_type_numbered(out, added.in);
        if (next.map != 0) added.map = map_at(next.map);
      } else if (outer == nullptr) {
        added.in = in_type::structure;
        added.members = read_fields(header, next.types, next.members, &fields);
      }
      fields.push_back(std::move(added));
    }
    return fields;
  }

  std::size_t map_at(wevt::offset at) {
    const auto [known, is_new] = map_positions_.emplace(at, result_.maps.size());
    if (is_new) {
      const auto header = in_.read<wevt::map_header>(at);
      value_map map{.name = in_.name(header.name), .bits = header.magic == wevt::tag("BMAP")};
      for (std::size_t i = 0; i < header.count; ++i) {
        const auto next =
            in_.read<wevt::map_entry>(at + sizeof header + i * sizeof(wevt::map_entry));
        map.entries.push_back({.value = next.value, .message = text(next.message)});
        in_.count(2 * map.name.size());  // The id of its string repeats that.
      }
      result_.maps.push_back(std::move(map));
    }
    in_.count(result_.maps[known->second].name.size());
    return known->second;
  }

  wevt_cursor& in_;
  const message_table& messages_;
  const parameter_table& parameters_;
  provider result_;
  std::map<wevt::list_kind, wevt::offset> lists_;
  std::map<std::uint32_t, std::string> event_names_;  ///< By id << 8 | version.
  label_names levels_;
  label_names tasks_;
  label_names opcodes_;
  label_names keywords_;
  std::set<std::string> undeclared_channels_;
  // By offset.
  std::map<std::size_t, std::size_t> channel_positions_;
  std::map<std::size_t, std::size_t> template_positions_;
  std::map<std::size_t, std::size_t> map_positions_;
};

}  // namespace

std::vector<provider> read_wevt_template(byte_view resource, const message_table& messages) {
  wevt_cursor in{resource};
  const auto header = in.read_header<wevt::file_header>(0, wevt::tag("CRIM"));
  if (header.major != 3 && header.major != 5)
    fail("its WEVT_TEMPLATE is of version {}, and evtrace reads 3 and 5", header.major);
  const parameter_table parameters{messages.begin(), messages.end()};
  std::vector<provider> providers;
  for (std::size_t i = 0; i < header.providers; ++i) {
    const auto entry =
        in.read<wevt::provider_entry>(sizeof header + i * sizeof(wevt::provider_entry));
    providers.push_back(wevt_provider_reader{in, messages, parameters}.read(entry));
  }
  return providers;
}

}  // namespace evtrace::inline v1::model
