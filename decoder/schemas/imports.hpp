#pragma once

#include "decoder/diagnostics.hpp"
#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::decode {

struct imported_manifest {
  struct imported_provider {
    model::provider definition;
    std::string complaint;  ///< Of its first mistake, unless that has been told.
  };

  std::string origin;
  std::vector<imported_provider> providers;
};

/// The manifests in these files, and in and below these folders. Among several, one that cannot be
/// parsed is only a warning. Throws if a path cannot be read, or no manifest can.
std::vector<imported_manifest> read_imports(const std::vector<std::string>& paths,
                                            const diagnostics& complain);

}  // namespace evtrace::inline v1::decode
