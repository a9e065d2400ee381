#pragma once

#include <map>
#include <string>

namespace evtrace::inline v1::exports {

/// Empty if it is not set.
std::string otel_setting(const std::string& variable);

/// What the variables say of the resource. Throws if they are malformed.
std::map<std::string, std::string> otel_resource();

/// Of a variable that holds "key=value,key=value", with %XX in the values. Throws if it is
/// malformed, without telling a value, which may be a secret.
std::map<std::string, std::string> otel_pairs(const std::string& variable);

}  // namespace evtrace::inline v1::exports
