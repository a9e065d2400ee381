#pragma once

#include <span>
#include <unordered_map>

#include "manifest/xml/languages.hpp"
#include "manifest/xml/xml_element.hpp"

namespace evtrace::inline v1::model {

/// Gathers the elements that matter, wherever the root has put them.
struct landmarks : pugi::xml_tree_walker {
  explicit landmarks(findings& mistakes) : found{&mistakes} {}

  bool for_each(pugi::xml_node& node) override {
    const xml_element element{node, found};
    // Performance counters have <provider> elements too.
    if (element.is("provider") && xml_element{node.parent(), found}.is("events"))
      providers.push_back(element);
    if (element.is("resources")) cultures.push_back(element);
    if (element.is("message") && xml_element{node.parent(), found}.is("messageTable"))
      numbered_messages.push_back(element);
    return true;
  }

  [[nodiscard]] std::vector<xml_element> english_first() const {
    std::vector<xml_element> ordered = cultures;
    std::ranges::stable_partition(ordered, [](const xml_element& culture) {
      return language_id(culture.text("culture")) == us_english;
    });
    return ordered;
  }

  findings* found;
  std::vector<xml_element> providers;
  std::vector<xml_element> cultures;
  std::vector<xml_element> numbered_messages;
};

using string_table = std::unordered_map<std::string, std::string>;

/// Each string from the first culture that has it.
inline string_table strings_of(std::span<const xml_element> cultures) {
  string_table strings;
  for (const xml_element& culture : cultures) {
    for (const xml_element& entry : culture.items("stringTable"))
      strings.emplace(entry.text("id"), entry.node.attribute("value").value());
  }
  return strings;
}

}  // namespace evtrace::inline v1::model
