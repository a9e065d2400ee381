#include "manifest/model/resolve.hpp"

#include <unordered_map>

#include "base/model/vocabulary.hpp"
#include "base/text.hpp"

namespace evtrace::inline v1::model {
namespace {

template <class Named>
using name_index = std::unordered_map<std::string_view, const Named*>;

template <class Named>
name_index<Named> index_by_name(const std::vector<Named>& list) {
  name_index<Named> index;
  for (const Named& entry : list) index.emplace(entry.name, &entry);
  return index;
}

template <class Named>
const Named* look_up(const name_index<Named>& index, std::string_view name) {
  const auto found = index.find(name);
  return found != index.end() ? found->second : nullptr;
}

class resolver {
 public:
  resolver(const provider& owner, findings& found) : owner_{owner}, found_{found} {
    for (const channel& entry : owner.channels) {
      channels_.emplace(entry.name, &entry);
      if (!entry.id.empty()) channels_.emplace(entry.id, &entry);
    }
    for (const task& entry : owner.tasks) task_opcodes_.push_back(index_by_name(entry.opcodes));
  }

  void resolve(event& target) {
    const descriptor_texts& names = target.references;
    event_descriptor& descriptor = target.descriptor;
    target.shown = {};
    const task* const own_task = look_up(tasks_, names.task);
    descriptor.level = static_cast<std::uint8_t>(value_of(target, "level", names.level,
                                                          look_up(levels_, names.level),
                                                          predefined_levels(), target.shown.level));
    descriptor.task = static_cast<std::uint16_t>(
        value_of(target, "task", names.task, own_task, predefined_tasks(), target.shown.task));
    descriptor.opcode = static_cast<std::uint8_t>(
        value_of(target, "opcode", names.opcode, find_opcode(own_task, names.opcode),
                 predefined_opcodes(), target.shown.opcode));
    descriptor.keywords = 0;
    for (const std::string& name : names.keywords) {
      std::string text;
      descriptor.keywords |=
          value_of(target, "keyword", name, look_up(keywords_, name), predefined_keywords(), text);
      if (!text.empty()) target.shown.keywords.push_back(std::move(text));
    }
    resolve_channel(target);
  }

 private:
  /// A task's own opcode hides a provider-wide one.
  const named_value* find_opcode(const task* own_task, std::string_view name) const {
    const named_value* const own =
        own_task != nullptr
            ? look_up(task_opcodes_[static_cast<std::size_t>(own_task - owner_.tasks.data())], name)
            : nullptr;
    return own != nullptr ? own : look_up(opcodes_, name);
  }

  std::uint64_t value_of(const event& target, std::string_view kind, const std::string& name,
                         const named_value* declared, std::span<const predefined> standard,
                         std::string& text) {
    if (declared != nullptr) {
      text = declared->text();
      return declared->value;
    }
    // Tools that dump the manifests of Windows' providers write this for win:LogAlways.
    const bool is_zero =
        name.empty() || (kind == "level" && equal_ignoring_case(name, "win:Always"));
    const predefined* const known =
        is_zero ? find_predefined(standard, 0) : find_predefined(standard, name);
    if (known != nullptr) {
      const bool lacks_prefix = local_name(name) == name && local_name(known->name) != known->name;
      if (!name.empty() && (lacks_prefix || local_name(name) != local_name(known->name))) {
        found_.warning(target.at, "event {} uses the {} '{}', which is taken for '{}'",
                       target.descriptor.id, kind, name, known->name);
      }
      text = known->text;
      return known->value;
    }
    found_.error(target.at, "event {} uses the {} '{}', which is not declared",
                 target.descriptor.id, kind, name);
    return parse_number(name).value_or(0);  // EventSource writes level="16".
  }

  void resolve_channel(event& target) {
    constexpr std::uint8_t provider_metadata_channel = 12;
    const std::string& name = target.references.channel;
    if (name.empty()) {
      target.descriptor.channel = owner_.has_traits ? provider_metadata_channel : 0;
      return;
    }
    const channel* const listed = look_up(channels_, name);
    target.descriptor.channel = static_cast<std::uint8_t>(
        value_of(target, "channel", name, listed, predefined_channels(), target.shown.channel));
    target.channel_name = listed != nullptr ? listed->name : name;
    if (listed != nullptr) {
      target.descriptor.keywords |=
          channel_keyword(static_cast<std::size_t>(listed - owner_.channels.data()));
    }
  }

  const provider& owner_;
  findings& found_;
  name_index<named_value> levels_ = index_by_name(owner_.levels);
  name_index<named_value> opcodes_ = index_by_name(owner_.opcodes);
  name_index<named_value> keywords_ = index_by_name(owner_.keywords);
  name_index<task> tasks_ = index_by_name(owner_.tasks);
  name_index<channel> channels_;
  std::vector<name_index<named_value>> task_opcodes_;
};

}  // namespace

void resolve(provider& owner, findings& found) {
  resolver names{owner, found};
  for (event& target : owner.events) names.resolve(target);
}

std::string display_name(const event& named) {
  if (!named.name.empty()) return named.name;
  if (!named.symbol.empty()) return named.symbol;
  if (named.descriptor.task == 0) return fmt::format("Event{}", named.descriptor.id);
  return named.references.task + (named.descriptor.opcode != 0 ? "/" + named.shown.opcode : "");
}

std::string statement_name(const statement& source) {
  if (source.file.empty()) return source.by_evtrace ? "vlog" : source.file_line;
  if (source.by_evtrace && source.line == 0) return source.file;
  return fmt::format("{}:{}", source.file.substr(source.file.find_last_of("/\\") + 1), source.line);
}

std::string span_name(const std::string& task, std::string event_name) {
  if (!task.empty()) return task;
  for (const std::string_view suffix : {"Start", "Stop", "/"}) {
    if (event_name.ends_with(suffix) && event_name != suffix)
      event_name.erase(event_name.size() - suffix.size());
  }
  return event_name;
}

}  // namespace evtrace::inline v1::model
