#include "codegen/mc_functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/event_struct.hpp"
#include "codegen/mc_signature.hpp"

namespace evtrace::inline v1::codegen {
namespace {

std::string cpp_parameter(const mc_signature::parameter& given) {
  using form = mc_signature::parameter::form;
  if (given.passed == form::wide_text) return "evtrace::mc_wide_text " + given.name;
  if (given.passed == form::text) return "const char* " + given.name;
  const bool is_pointer = given.passed == form::bytes || given.type == model::in_type::pointer;
  return (is_pointer ? "const void*" : stored_type(given.type)) + " " + given.name;
}

std::string cpp_part(const mc_signature::part& given) {
  using form = mc_signature::part::form;
  const std::string size = fmt::format("static_cast<std::size_t>({})",
                                       fmt::join(given.factors, ") * static_cast<std::size_t>("));
  switch (given.stored) {
    case form::value: return fmt::format("Wire::value({})", given.name);
    case form::bytes: return fmt::format("Wire::bytes({}, {})", given.name, size);
    case form::units:
    case form::wide_units: return fmt::format("Wire::units({}, {})", given.name, size);
    case form::counted_size: return fmt::format("Wire::template as<std::uint16_t>({})", size);
    case form::sid: return fmt::format("Wire::sid_at({})", given.name);
    default: return fmt::format("Wire::text({})", given.name);
  }
}

}  // namespace

std::string mc_event_functions(const std::string& symbol, const std::string& provider_type,
                               const std::string& event_type,
                               const std::vector<model::field>& fields) {
  const mc_signature signature{fields, {"Wire", "Provider"}};
  std::vector<std::string> parameters;
  std::vector<std::string> parts;
  std::ranges::transform(signature.parameters, std::back_inserter(parameters), cpp_parameter);
  std::ranges::transform(signature.parts, std::back_inserter(parts), cpp_part);
  // Templates, so that only those which are called cost anything to compile.
  return fmt::format(R"(template <class Provider = {1}>
bool EventEnabled{0}() {{ return Provider::template enabled<{2}>(); }}

template <class Provider = {1}, class Wire = evtrace::mc_wire>
std::uint32_t EventWrite{0}({3}) {{
  if (Provider::template enabled<{2}>()) {{
    Wire::template write<Provider, {2}>({4});
  }}
  return 0;
}}

)",
                     symbol, provider_type, event_type, fmt::join(parameters, ", "),
                     fmt::join(parts, ", "));
}

std::string mc_provider_functions(const std::string& symbol) {
  return fmt::format(
      "inline std::uint32_t EventRegister{0}() {{ return 0; }}\ninline std::uint32_t "
      "EventUnregister{0}() {{ return 0; }}\n\n",
      symbol);
}

}  // namespace evtrace::inline v1::codegen
