#include "codegen/cpp_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <evtrace/detail/declaring/schema_format.hpp>
#include <map>
#include <set>

#include "base/model/levels.hpp"
#include "base/xml/xml_writer.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/event_struct.hpp"
#include "codegen/mc_functions.hpp"
#include "codegen/mc_signature.hpp"
#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::codegen {
namespace {

/// The compiler hashes a shorter one itself, so that the header stays right when it is edited.
constexpr std::size_t longest_unhashed_manifest = 32 << 10;

/// The names that all providers of a header share.
struct global_names {
  cpp_scope namespaces;
  unique_names event_functions;
  unique_names provider_functions;
};

class provider_writer {
 public:
  provider_writer(const model::provider& owner, global_names& globals)
      : owner_{owner},
        globals_{globals},
        space_{globals.namespaces.take(owner.symbol + "_events")} {}

  std::string declarations() {
    text_ = fmt::format("// {}\nnamespace {} {{\n\n", comment_text(owner_.name), space_);
    write_keywords();
    write_maps();
    for (const model::event& event : owner_.events) {
      if (event.logged) write_event(event);
    }
    write_provider();
    return text_;
  }

  std::string mc_functions() {
    // mc names these after the provider, and call sites from other generators after its symbol.
    std::string text;
    for (const std::string& name : std::set{to_identifier(owner_.name), owner_.symbol})
      text += mc_provider_functions(globals_.provider_functions.take(name));
    for (const auto& [type, event] : events_) {
      text += mc_event_functions(
          globals_.event_functions.take(to_identifier(mc_symbol(owner_, *event))),
          "::" + space_ + "::provider", "::" + space_ + "::" + type, owner_.fields_of(*event));
    }
    return text;
  }

 private:
  void write_keywords() {
    if (owner_.keywords.empty()) return;
    cpp_scope scope;
    text_ += "namespace keywords {\n";
    for (const model::named_value& keyword : owner_.keywords) {
      const std::string name = scope.take(keyword.name);
      keyword_names_.emplace(keyword.value, name);
      all_keywords_.push_back("keywords::" + name);
      text_ += fmt::format("constexpr evtrace::keyword {}{{{}, {:#x}}};\n", name,
                           cpp_literal(keyword.name), keyword.value);
    }
    text_ += "}  // namespace keywords\n\n";
  }

  void write_maps() {
    for (const model::value_map& map : owner_.maps) {
      const std::string type = types_.take(map.name);
      map_types_.push_back("::" + space_ + "::" + type);
      cpp_scope scope;
      text_ += fmt::format("enum class {} : std::uint32_t {{\n", type);
      for (const model::named_value& entry : map.entries) {
        text_ += fmt::format(
            "  {} = {:#x},\n",
            scope.take(entry.name.empty() ? entry.message.substr(0, 60) : entry.name), entry.value);
      }
      text_ += "};\n\n";
      if (!map.bits) continue;
      text_ += fmt::format(
          "constexpr {0} operator|({0} a, {0} b) {{\n  return {0}{{static_cast<std::uint32_t>(a) | "
          "static_cast<std::uint32_t>(b)}};\n}}\n\n",
          type);
    }
  }

  [[nodiscard]] std::string keywords_text(std::uint64_t mask) const {
    std::vector<std::string> terms;
    for (const auto& [bit, name] : keyword_names_) {
      if ((mask & bit) != 0) terms.push_back("keywords::" + name);
      mask &= ~bit;
    }
    if (mask != 0) terms.push_back(fmt::format("{:#x}", mask));
    return fmt::format("{}", fmt::join(terms, " | "));
  }

  [[nodiscard]] std::string info_text(const model::event& event) const {
    const auto& levels = model::standard_levels;
    const model::event_descriptor& d = event.descriptor;
    std::string text =
        fmt::format(".id = {}, .version = {}, .level = evtrace::level{}", d.id, d.version,
                    d.level < levels.size() ? fmt::format("::{}", levels[d.level].word)
                                            : fmt::format("{{{}}}", d.level));
    if (d.keywords != 0) text += ",\n      .keywords = " + keywords_text(d.keywords);
    if (d.task != 0)
      text +=
          fmt::format(",\n      .task = {{{}, {}}}", cpp_literal(event.references.task), d.task);
    if (d.opcode != 0)
      text += fmt::format(",\n      .opcode = {{{}, {}}}", cpp_literal(event.references.opcode),
                          d.opcode);
    if (d.channel != 0)
      text += fmt::format(",\n      .channel = evtrace::channel{{{}}}", d.channel);
    return text;
  }

  void write_event(const model::event& event) {
    const std::string type = types_.take(mc_symbol(owner_, event));
    events_.emplace_back(type, &event);
    if (!event.message.empty()) text_ += "// " + comment_text(event.message) + "\n";
    text_ += fmt::format(
        "struct {} {{\n  static constexpr evtrace::event_info info{{\n      {}}};\n{}}};\n\n", type,
        info_text(event), event_members(owner_.fields_of(event), type, map_types_));
  }

  void write_provider() {
    std::string listed;
    for (const auto& [type, event] : events_) listed += ",\n    " + type;
    const std::string xml = model::write_manifest({&owner_, 1}, "");
    std::string lines = literal_lines(xml, 6);
    if (xml.size() > longest_unhashed_manifest) {
      lines +=
          fmt::format(",\n      {:#x}  // The text's hash: it is too long to be edited here.\n  ",
                      detail::hash_bytes(xml.data(), xml.size()));
    }
    text_ += fmt::format(R"(struct provider : evtrace::provider<provider{}> {{
  static constexpr evtrace::provider_info info{{
      .name = {}, .guid = "{}", .eventsource_conventions = false,
      .keywords = {{{}}}}};
  static constexpr evtrace::embedded_manifest manifest{{{}}};
}};

}}  // namespace {}

)",
                         listed, cpp_literal(owner_.name), to_string(owner_.id),
                         fmt::join(all_keywords_, " | "), lines, space_);
  }

  const model::provider& owner_;
  global_names& globals_;
  std::string space_;
  cpp_scope types_{"provider", "keywords",      "info", "manifest", "Wire",  "item",
                   "element",  "inner_element", "a",    "b",        "write", "enabled"};
  std::map<std::uint64_t, std::string> keyword_names_;
  std::vector<std::string> all_keywords_;
  std::vector<std::string> map_types_;
  std::vector<std::pair<std::string, const model::event*>> events_;
  std::string text_;
};

}  // namespace

std::string cpp_header(std::span<const model::provider> providers, bool with_mc_functions) {
  std::string text =
      fmt::format(R"(// Made by `evtrace generate`. Change the manifest, not this file.
// NOLINTBEGIN
#pragma once

#include <evtrace/evtrace.hpp>
{}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wshadow"

)",
                  with_mc_functions ? "#include <evtrace/mc.hpp>\n" : "");
  global_names globals;
  for (const model::provider& owner : providers) {
    provider_writer writer{owner, globals};
    text += writer.declarations();
    if (with_mc_functions) text += writer.mc_functions();
  }
  return text + "#pragma GCC diagnostic pop\n// NOLINTEND\n";
}

}  // namespace evtrace::inline v1::codegen
