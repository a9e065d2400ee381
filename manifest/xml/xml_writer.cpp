#include "manifest/xml/xml_writer.hpp"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>

#include "manifest/model/vocabulary.hpp"
#include "support/text.hpp"

namespace evtrace::inline v1::model {
namespace {

constexpr const char* events_namespace = "http://schemas.microsoft.com/win/2004/08/events";

using attribute_list = std::initializer_list<std::pair<const char*, std::string_view>>;

/// Attributes without a value are left out.
pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           attribute_list attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    if (!value.empty()) element.append_attribute(key) = storable(value).c_str();
  }
  return element;
}

/// Microsoft's schema allows attributes of other namespaces.
void add_own(pugi::xml_node element, const char* attribute, std::string_view value = "true") {
  if (value.empty()) return;
  element.append_attribute(attribute) = storable(value).c_str();
  pugi::xml_node instrumentation = element.root().first_child().first_child();
  if (!instrumentation.attribute("xmlns:evtrace"))
    instrumentation.append_attribute("xmlns:evtrace") = "urn:evtrace";
}

void add_notes(pugi::xml_node element, const field_notes& notes,
               const std::vector<field>& siblings) {
  if (notes.alternative != 0) {
    add_own(element, own_attribute::selector, siblings[notes.selector].name);
    add_own(element, own_attribute::alternative, std::to_string(notes.alternative));
  }
  add_own(element, own_attribute::label, notes.label);
  if (notes.hidden) add_own(element, own_attribute::hidden);
  if (notes.unwraps) add_own(element, own_attribute::unwraps);
}

std::string extent_text(const extent& size) {
  return size.from == extent::source::fixed ? std::to_string(size.index) : size.name;
}

class manifest_writer {
 public:
  explicit manifest_writer(bool with_units) : with_units_{with_units} {}

  void add_provider(pugi::xml_node parent, const provider& owner,
                    const std::string& resource_file) {
    const pugi::xml_node root =
        add_element(parent, "provider",
                    {{"name", owner.name},
                     {"guid", "{" + to_string(owner.id) + "}"},
                     {"resourceFileName", resource_file},
                     {"messageFileName", resource_file},
                     {"symbol", to_identifier(owner.symbol.empty() ? owner.name : owner.symbol)},
                     {"message", intern("provider_" + owner.name, owner.message)}});
    if (owner.has_traits) add_element(root, "traits");
    if (!owner.channels.empty()) add_channels(add_element(root, "channels"), owner);
    if (!owner.levels.empty()) add_list(add_element(root, "levels"), "level", owner.levels);
    const pugi::xml_node tasks = add_element(root, "tasks");
    for (const task& entry : owner.tasks) {
      const pugi::xml_node element = add_named(tasks, "task", entry);
      if (!entry.opcodes.empty())
        add_list(add_element(element, "opcodes"), "opcode", entry.opcodes);
    }
    if (!owner.maps.empty()) add_maps(add_element(root, "maps"), owner);
    add_list(add_element(root, "opcodes"), "opcode", owner.opcodes);
    add_list(add_element(root, "keywords"), "keyword", owner.keywords);
    if (!owner.events.empty()) add_events(add_element(root, "events"), owner);
    if (!owner.templates.empty()) add_templates(add_element(root, "templates"), owner);
  }

  void add_strings(pugi::xml_node table) const {
    for (const auto& [id, text] : strings_)
      add_element(table, "string", {{"id", id}, {"value", text}});
  }

 private:
  /// Puts the text in the string table, which all providers share, and gives the reference to it.
  std::string intern(const std::string& wanted_id, const std::string& text) {
    if (text.empty()) return {};
    std::string id = wanted_id;
    while (strings_.emplace(id, text).first->second != text) {
      id = fmt::format("{}_{}", wanted_id, ++renamed_);
    }
    return "$(string." + id + ")";
  }

  pugi::xml_node add_named(pugi::xml_node parent, const std::string& kind,
                           const named_value& entry) {
    const bool is_mask = kind == "keyword";
    return add_element(parent, kind.c_str(),
                       {{"name", entry.name},
                        {"message", intern(kind + "_" + entry.name, entry.message)},
                        {is_mask ? "mask" : "value", is_mask ? fmt::format("{:#x}", entry.value)
                                                             : std::to_string(entry.value)}});
  }

  void add_list(pugi::xml_node parent, const std::string& kind,
                const std::vector<named_value>& list) {
    for (const named_value& entry : list) add_named(parent, kind, entry);
  }

  void add_channels(pugi::xml_node parent, const provider& owner) {
    for (const channel& entry : owner.channels) {
      if (entry.type.empty()) {
        add_element(parent, "importChannel", {{"chid", entry.id}, {"name", entry.name}});
        continue;
      }
      const bool enabled = entry.type == "Admin" || entry.type == "Operational";
      add_element(parent, "channel",
                  {{"chid", entry.id},
                   {"name", entry.name},
                   {"value", std::to_string(entry.value)},
                   {"type", entry.type},
                   {"enabled", enabled ? "true" : "false"},
                   {"message", intern("channel_" + entry.name, entry.message)}});
    }
  }

  void add_maps(pugi::xml_node parent, const provider& owner) {
    for (const value_map& map : owner.maps) {
      const pugi::xml_node element =
          add_element(parent, map.bits ? "bitMap" : "valueMap", {{"name", map.name}});
      for (const named_value& entry : map.entries) {
        const std::string text = entry.text().empty() ? std::to_string(entry.value) : entry.text();
        add_element(element, "map",
                    {{"value", fmt::format("{:#x}", entry.value)},
                     {"message", intern("map_" + map.name + "." + text, text)}});
      }
    }
  }

  void add_events(pugi::xml_node parent, const provider& owner) {
    for (const event& entry : owner.events) {
      const descriptor_texts& names = entry.references;
      std::string keywords;
      for (const std::string& name : names.keywords)
        keywords += (keywords.empty() ? "" : " ") + name;
      const std::string id = std::to_string(entry.descriptor.id);
      add_element(parent, "event",
                  {{"value", id},
                   {"version", std::to_string(entry.descriptor.version)},
                   {"level", names.level},
                   {"symbol", entry.symbol},
                   {"name", entry.name},
                   {"message",
                    intern("event_" + (entry.symbol.empty() ? id : entry.symbol), entry.message)},
                   {"keywords", keywords},
                   {"opcode", names.opcode},
                   {"task", names.task},
                   {"channel", names.channel},
                   {"template", entry.layout ? owner.templates[*entry.layout].id : ""},
                   {"notLogged", entry.logged ? "" : "true"}});
    }
  }

  void add_fields(pugi::xml_node parent, const provider& owner,
                  const std::vector<field>& fields) const {
    for (const field& entry : fields) {
      const pugi::xml_node element =
          add_element(parent, entry.in == in_type::structure ? "struct" : "data",
                      {{"name", entry.name},
                       {"inType", in_type_name(entry.in)},
                       {"outType", out_type_name(entry.out, entry.in)},
                       {"map", entry.map ? owner.maps[*entry.map].name : ""},
                       {"length", extent_text(entry.length)},
                       {"count", extent_text(entry.count)}});
      if (entry.has_sign) add_own(element, own_attribute::sign);
      if (with_units_) add_own(element, own_attribute::unit, entry.notes.unit);
      add_notes(element, entry.notes, fields);
      add_fields(element, owner, entry.members);
    }
  }

  void add_templates(pugi::xml_node parent, const provider& owner) const {
    for (const event_template& layout : owner.templates) {
      const pugi::xml_node element = add_element(parent, "template", {{"tid", layout.id}});
      if (layout.stops_span) add_own(element, own_attribute::stops_span);
      add_fields(element, owner, layout.fields);
      if (!layout.user_data.empty()) {
        add_element(element, "UserData")
            .append_buffer(layout.user_data.data(), layout.user_data.size());
      }
    }
  }

  bool with_units_;
  std::map<std::string, std::string> strings_;
  std::size_t renamed_ = 1;
};

struct string_output : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

std::string write_document(std::span<const provider> providers, const std::string& resource_file,
                           manifest_writer writer) {
  pugi::xml_document document;
  const pugi::xml_node root =
      add_element(document, "instrumentationManifest", {{"xmlns", events_namespace}});
  const pugi::xml_node instrumentation =
      add_element(root, "instrumentation",
                  {{"xmlns:xs", "http://www.w3.org/2001/XMLSchema"},
                   {"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"},
                   {"xmlns:win", "http://manifests.microsoft.com/win/2004/08/windows/events"}});
  const pugi::xml_node events =
      add_element(instrumentation, "events", {{"xmlns", events_namespace}});
  for (const provider& owner : providers) writer.add_provider(events, owner, resource_file);
  const pugi::xml_node resources =
      add_element(add_element(root, "localization"), "resources", {{"culture", "en-US"}});
  writer.add_strings(add_element(resources, "stringTable"));
  string_output output;
  document.save(output, "  ", pugi::format_indent | pugi::format_no_declaration);
  return std::move(output.text);
}

}  // namespace

std::string write_manifest(std::span<const provider> providers, const std::string& resource_file) {
  return write_document(providers, resource_file, manifest_writer{false});
}

std::string write_trace_manifest(const provider& owner) {
  return write_document({&owner, 1}, "", manifest_writer{true});
}

}  // namespace evtrace::inline v1::model
