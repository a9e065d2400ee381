#include "manifest/resources/provider_labels.hpp"

#include <algorithm>

namespace evtrace::inline v1::model {
namespace {

message_ids::reference text_of(const xml_element& element) {
  return {element.text("message"), "", element.at()};
}

message_ids::reference text_of(const predefined& standard) {
  return {std::string{standard.text.empty() ? local_name(standard.name) : standard.text},
          std::string{standard.name}};
}

bool is_global(const label* channel) {
  constexpr std::uint64_t system = 8;
  constexpr std::uint64_t security = 10;
  return channel != nullptr && channel->is_imported && channel->value >= system &&
         channel->value <= security;
}

}  // namespace

void label_list::declare(label added, const std::string& scope) {
  index_.emplace(std::pair{scope, added.name}, all.size());
  all.push_back(std::move(added));
}

void label_list::use(const std::string& name, std::span<const predefined> standard,
                     std::uint64_t value, int shift) {
  if (name.empty() || find(name) != nullptr) return;
  const predefined* const known = find_predefined(standard, value);
  if (known == nullptr) return;
  // A manifest may spell one name in several ways.
  const std::pair<std::string, std::string> key{"\n", known->name};
  if (index_.emplace(key, all.size()).second)
    all.push_back({key.second, value << shift, text_of(*known), true});
  index_.emplace(std::pair{std::string{}, name}, index_.at(key));
}

const label* label_list::find(const std::string& name, const std::string& scope) const {
  auto found = index_.find({scope, name});
  if (found == index_.end()) found = index_.find({"", name});
  return found != index_.end() ? &all[found->second] : nullptr;
}

provider_labels::provider_labels(const provider& owner, const manifest_source& source,
                                 message_ids& ids) {
  using enum message_kind;
  declare(owner, source);
  for (const model::event& next : owner.events) use_standard_ones(next);
  const auto number = [&](place at, message_kind kind, std::optional<std::uint32_t> given) {
    message_at[at] = ids.id_for(text_of(source.at(at)), kind, given);
  };
  ids.begin_provider();
  number(owner.at, provider_or_channel, std::nullopt);
  number_labels(ids);
  for (const model::event& next : owner.events) {
    number(next.at, is_global(channels.find(next.channel_name)) ? global_event : event,
           std::uint32_t{next.descriptor.version} << 16 | next.descriptor.id);
  }
  for (const value_map& map : owner.maps) {
    for (const xml_element& entry : source.at(map.at).children())
      number(entry.at(), map.bits ? mapped_bit : mapped_value, std::nullopt);
  }
  for (const xml_element& filter : source.at(owner.at).items("filters"))
    number(filter.at(), level_or_filter, 0x800000 | filter_number(filter));
}

void provider_labels::declare(const provider& owner, const manifest_source& source) {
  const auto label_of = [&](const named_value& entry, std::uint64_t value) {
    return label{entry.name, value, text_of(source.at(entry.at))};
  };
  for (const channel& entry : owner.channels) {
    label next = label_of(entry, entry.value);
    next.is_imported = source.at(entry.at).is("importChannel");
    const predefined* const standard = find_predefined(predefined_channels(), entry.name);
    if (next.is_imported && standard != nullptr && next.text.text.empty())
      next.text = text_of(*standard);
    channels.declare(std::move(next));
  }
  for (const named_value& entry : owner.levels) levels.declare(label_of(entry, entry.value));
  for (const named_value& entry : owner.keywords) keywords.declare(label_of(entry, entry.value));
  for (const named_value& entry : owner.opcodes)
    opcodes.declare(label_of(entry, entry.value << 16));
  for (const task& entry : owner.tasks) {
    label next = label_of(entry, entry.value);
    next.event_guid = source.at(entry.at).id("eventGUID");
    tasks.declare(std::move(next));
    for (const named_value& own : entry.opcodes)
      opcodes.declare(label_of(own, own.value << 16 | entry.value), entry.name);
  }
}

void provider_labels::use_standard_ones(const event& user) {
  const descriptor_texts& names = user.references;
  channels.use(user.channel_name, predefined_channels(), user.descriptor.channel);
  levels.use(names.level, predefined_levels(), user.descriptor.level);
  tasks.use(names.task, predefined_tasks(), user.descriptor.task);
  if (opcodes.find(names.opcode, names.task) == nullptr)
    opcodes.use(names.opcode, predefined_opcodes(), user.descriptor.opcode, 16);
  for (const std::string& name : names.keywords) {
    if (const predefined* const known = find_predefined(predefined_keywords(), name))
      keywords.use(name, predefined_keywords(), known->value);
  }
}

void provider_labels::number_labels(message_ids& ids) {
  using enum message_kind;
  const auto number = [&](label_list& list, message_kind kind, auto number_of) {
    for (label& next : list.all)
      next.message = ids.id_for(next.text, kind, static_cast<std::uint32_t>(number_of(next.value)));
  };
  for (label& next : channels.all) next.message = ids.id_for(next.text, provider_or_channel);
  number(levels, level_or_filter, std::identity{});
  number(tasks, task, std::identity{});
  number(opcodes, opcode, [](std::uint64_t value) { return (value & 0xFF) << 16 | value >> 16; });
  number(keywords, keyword, [](std::uint64_t mask) { return std::bit_width(mask); });
}

std::uint32_t filter_number(const xml_element& filter) {
  const auto version = filter.text("version").empty() ? 0 : filter.number("version", UINT8_MAX);
  return static_cast<std::uint32_t>(version.value_or(0) << 8 |
                                    filter.number("value", UINT8_MAX).value_or(0));
}

}  // namespace evtrace::inline v1::model
