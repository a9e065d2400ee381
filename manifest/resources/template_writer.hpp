#pragma once

#include "manifest/resources/manifest_source.hpp"
#include "manifest/resources/resource_bytes.hpp"
#include "manifest/resources/wevt_layout.hpp"

namespace evtrace::inline v1::model {

/// `maps` has the offset of each of the provider's.
wevt::offset add_template(resource_bytes& out, const event_template& layout,
                          const manifest_source& source, std::span<const wevt::offset> maps);

}  // namespace evtrace::inline v1::model
