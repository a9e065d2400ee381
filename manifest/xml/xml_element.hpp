#pragma once

#include <pugixml.hpp>

#include "base/model/vocabulary.hpp"
#include "base/text.hpp"
#include "manifest/model/findings.hpp"

namespace evtrace::inline v1::model {

/// The id in "$(string.id)".
inline std::optional<std::string> string_id(const std::string& reference) {
  constexpr std::string_view opening = "$(string.";
  if (!equal_ignoring_case(reference.substr(0, opening.size()), opening) ||
      !reference.ends_with(')'))
    return std::nullopt;
  return reference.substr(opening.size(), reference.size() - opening.size() - 1);
}

/// An element of a manifest, read without regard to namespace prefixes.
struct xml_element {
  pugi::xml_node node;
  findings* found;

  [[nodiscard]] bool is(std::string_view name) const {
    return node.type() == pugi::node_element && local_name(node.name()) == name;
  }

  [[nodiscard]] place at() const {
    return static_cast<place>(std::max<std::ptrdiff_t>(node.offset_debug() - 1, 0));
  }

  [[nodiscard]] std::string text(const char* attribute) const {
    return std::string{trim(node.attribute(attribute).value())};
  }

  [[nodiscard]] std::string required(const char* attribute) const {
    std::string value = text(attribute);
    if (value.empty()) found->error(at(), "<{}> needs the attribute '{}'", node.name(), attribute);
    return value;
  }

  /// Empty, with an error, unless the attribute is a number up to `most`.
  [[nodiscard]] std::optional<std::uint64_t> number(const char* attribute,
                                                    std::uint64_t most) const {
    const std::string digits = required(attribute);
    const auto value = parse_number(digits);
    if (value && *value <= most) return value;
    if (!digits.empty())
      found->error(at(), "{}=\"{}\" is not a number from 0 to {}", attribute, digits, most);
    return std::nullopt;
  }

  /// Zeros if the attribute is missing, and with a finding if it is malformed.
  [[nodiscard]] guid id(const char* attribute, bool must_be_right = true) const {
    const std::string written = text(attribute);
    const std::optional<guid> parsed = guid::parse(written);
    if (!parsed && !written.empty()) {
      found->all.push_back(
          {at(), must_be_right, fmt::format("{}=\"{}\" is malformed", attribute, written)});
    }
    return parsed.value_or(guid{});
  }

  [[nodiscard]] std::vector<xml_element> children() const {
    std::vector<xml_element> elements;
    for (const pugi::xml_node child : node.children()) {
      if (child.type() == pugi::node_element) elements.push_back({child, found});
    }
    return elements;
  }

  /// The elements in each child named `list`.
  [[nodiscard]] std::vector<xml_element> items(std::string_view list) const {
    std::vector<xml_element> elements;
    for (const xml_element& child : children()) {
      if (!child.is(list)) continue;
      const std::vector<xml_element> inner = child.children();
      elements.insert(elements.end(), inner.begin(), inner.end());
    }
    return elements;
  }
};

}  // namespace evtrace::inline v1::model
