#pragma once

#include <list>

#include "base/text.hpp"

namespace evtrace::inline v1::model {

/// An element that is being written. The SDK for Windows writes manifests too, and has no pugixml.
class xml_tree {
 public:
  using attribute_list = std::initializer_list<std::pair<const char*, std::string_view>>;

  xml_tree(std::string name, attribute_list attributes) : name_{std::move(name)} {
    for (const auto& [key, value] : attributes) set(key, value);
  }

  xml_tree& add(std::string name, attribute_list attributes = {}) {
    return children_.emplace_back(std::move(name), attributes);
  }

  /// One without a value is left out.
  void set(std::string_view attribute, std::string_view value) {
    if (value.empty()) return;
    attributes_.append(" ").append(attribute).append("=\"");
    for (const char c : storable(value)) {
      switch (c) {
        case '&': attributes_ += "&amp;"; break;
        case '<': attributes_ += "&lt;"; break;
        case '"': attributes_ += "&quot;"; break;
        case '\t': attributes_ += "&#09;"; break;
        case '\n': attributes_ += "&#10;"; break;
        case '\r': attributes_ += "&#13;"; break;
        default: attributes_ += c;
      }
    }
    attributes_ += '"';
  }

  /// In place of children. It must be well formed.
  void set_markup(std::string xml) { markup_ = std::move(xml); }

  void print(std::string& to, const std::string& indent = {}) const {
    to.append(indent).append("<").append(name_).append(attributes_);
    if (children_.empty() && markup_.empty()) {
      to += " />\n";
      return;
    }
    to += ">\n";
    const std::string deeper = indent + "  ";
    for (const xml_tree& child : children_) child.print(to, deeper);
    if (!markup_.empty()) to.append(deeper).append(markup_).append("\n");
    to.append(indent).append("</").append(name_).append(">\n");
  }

 private:
  std::string name_;
  std::string attributes_;
  std::string markup_;
  std::list<xml_tree> children_;
};

}  // namespace evtrace::inline v1::model
