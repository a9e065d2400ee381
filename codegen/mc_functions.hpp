#pragma once

#include "base/model/model.hpp"

namespace evtrace::inline v1::codegen {

/// EventEnabled<symbol>() and EventWrite<symbol>(...), with the parameters that mc.exe gives them.
std::string mc_event_functions(const std::string& symbol, const std::string& provider_type,
                               const std::string& event_type,
                               const std::vector<model::field>& fields);

/// EventRegister<symbol>() and EventUnregister<symbol>(), which have nothing to do.
std::string mc_provider_functions(const std::string& symbol);

}  // namespace evtrace::inline v1::codegen
