#pragma once

#include "base/text.hpp"
#include "manifest/xml/xml_reader.hpp"

// A manifest's file is its XML, a Windows binary with its resources, or the bare WEVT_TEMPLATE.
namespace evtrace::inline v1::model {

struct manifest_text {
  std::string xml;
  bool is_from_resources = false;

  [[nodiscard]] manifest parse(std::string origin) const;
};

/// The XML that a WEVT_TEMPLATE and a message table stand for. Throws if either is damaged.
std::string manifest_of_resources(byte_view templates, byte_view messages);

/// Whether it is a Windows binary with a WEVT_TEMPLATE, or one too damaged to tell.
bool may_have_event_resources(const std::string& path);

manifest_text read_manifest_text(const std::string& path);

inline manifest read_manifest(const std::string& path) {
  return read_manifest_text(path).parse(path);
}

}  // namespace evtrace::inline v1::model
