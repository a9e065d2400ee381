#pragma once

#include "manifest/resources/message_ids.hpp"

namespace evtrace::inline v1::model {

/// In version 5, as mc.exe 10 writes it.
std::string write_wevt_template(std::span<const provider> providers, const manifest_source& source,
                                message_ids& ids);

}  // namespace evtrace::inline v1::model
