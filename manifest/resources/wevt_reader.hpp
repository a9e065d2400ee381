#pragma once

#include "base/model/model.hpp"
#include "manifest/resources/message_table.hpp"

namespace evtrace::inline v1::model {

/// Of version 3 or 5. The events have their references, and are not resolved. Throws, with the
/// offset, if it is damaged.
std::vector<provider> read_wevt_template(byte_view resource, const message_table& messages);

}  // namespace evtrace::inline v1::model
