#pragma once

#include <unordered_map>

#include "manifest/xml/xml_element.hpp"

namespace evtrace::inline v1::model {

/// The XML behind a manifest's model, for what only the resources hold.
class manifest_source : pugi::xml_tree_walker {
 public:
  manifest_source(std::string_view text, findings& found) : found_{&found} {
    document_.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata);
    document_.traverse(*this);
  }

  /// By the place that the model has for it.
  [[nodiscard]] xml_element at(place where) const { return {nodes_.at(where), found_}; }

  std::vector<xml_element> cultures;
  std::vector<xml_element> numbered_messages;

 private:
  bool for_each(pugi::xml_node& node) override {
    const xml_element element{node, found_};
    if (node.type() == pugi::node_element) nodes_.emplace(element.at(), node);
    if (element.is("resources")) cultures.push_back(element);
    if (element.is("message") && xml_element{node.parent(), found_}.is("messageTable"))
      numbered_messages.push_back(element);
    return true;
  }

  findings* found_;
  pugi::xml_document document_;
  std::unordered_map<place, pugi::xml_node> nodes_;
};

}  // namespace evtrace::inline v1::model
