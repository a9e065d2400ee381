#include "export/otlp/environment.hpp"

#include <memory>

#include "base/text.hpp"
#include "export/otlp/libcurl.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {

std::string otel_setting(const std::string& variable) {
  const char* const value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

std::map<std::string, std::string> otel_resource() {
  std::map<std::string, std::string> attributes = otel_pairs("OTEL_RESOURCE_ATTRIBUTES");
  if (const std::string service = otel_setting("OTEL_SERVICE_NAME"); !service.empty())
    attributes["service.name"] = service;
  return attributes;
}

std::map<std::string, std::string> otel_pairs(const std::string& variable) {
  std::map<std::string, std::string> pairs;
  const std::string setting = otel_setting(variable);
  std::size_t number = 0;
  for (const std::string_view entry : split(setting, ",")) {
    ++number;
    const std::size_t sign = entry.find('=');
    if (sign == std::string_view::npos || trim(entry.substr(0, sign)).empty())
      fail("{}: entry {} is not key=value", variable, number);
    const std::string value{trim(entry.substr(sign + 1))};
    const std::unique_ptr<char, void (*)(void*)> plain{
        EVTRACE_LATE(libcurl, curl_unescape)(value.c_str(), 0), EVTRACE_LATE(libcurl, curl_free)};
    if (!plain) throw std::bad_alloc{};
    pairs[std::string{trim(entry.substr(0, sign))}] = plain.get();
  }
  return pairs;
}

}  // namespace evtrace::inline v1::exports
