#pragma once

#include "manifest/xml/landmarks.hpp"

namespace evtrace::inline v1::model {

/// The XML behind a manifest's model, for what only the resources hold.
class manifest_source : public landmarks {
 public:
  manifest_source(std::string_view text, findings& mistakes) : landmarks{mistakes} {
    document_.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata);
    document_.traverse(*this);
  }

  /// By the place that the model has for it.
  [[nodiscard]] xml_element at(place where) const { return {nodes_.at(where), found}; }

 private:
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) nodes_.emplace(xml_element{node, found}.at(), node);
    return landmarks::for_each(node);
  }

  pugi::xml_document document_;
  std::unordered_map<place, pugi::xml_node> nodes_;
};

}  // namespace evtrace::inline v1::model
