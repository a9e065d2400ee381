#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/guid.hpp>
#include <string>

namespace evtrace::inline v1::detail {

/// How ETW is to know a provider.
struct provider_traits {
  /// The manifest may name a control GUID and a group for it.
  provider_traits(const schema_header& schema, std::string_view manifest);

  guid control_id;  ///< By which sessions enable it.
  std::string bytes;
};

}  // namespace evtrace::inline v1::detail
