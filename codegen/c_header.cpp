#include "codegen/c_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/model/vocabulary.hpp"
#include "base/xml/xml_writer.hpp"
#include "codegen/event_struct.hpp"
#include "codegen/mc_signature.hpp"
#include "sdk/common/schema_writer.hpp"

namespace evtrace::inline v1::codegen {
namespace {

using model::in_type;

std::string c_parameter(const mc_signature::parameter& given) {
  using form = mc_signature::parameter::form;
  if (given.passed == form::wide_text) return "const wchar_t* " + given.name;
  if (given.passed == form::text) return "const char* " + given.name;
  if (given.passed == form::bytes || given.type == in_type::pointer)
    return "const void* " + given.name;
  return stored_type(given.type, "") + " " + given.name;
}

std::string c_part(const mc_signature::part& given) {
  using form = mc_signature::part::form;
  if (given.stored == form::value)
    return fmt::format("{{evtrace_detail_bytes, &{0}, sizeof {0}}}", given.name);
  const char* const kind = given.stored == form::text           ? "text"
                           : given.stored == form::wide_text    ? "wide_text"
                           : given.stored == form::wide_units   ? "wide_units"
                           : given.stored == form::counted_size ? "counted_size"
                           : given.stored == form::sid          ? "sid"
                                                                : "bytes";
  return fmt::format("{{evtrace_detail_{}, {}, {}}}", kind,
                     given.stored == form::counted_size ? "EVTRACE_DETAIL_C_NULL" : given.name,
                     given.factors.empty()
                         ? "0"
                         : fmt::format("(size_t){}", fmt::join(given.factors, " * (size_t)")));
}

/// The schema bytes that a generated C++ header would have the compiler make.
std::string schema_bytes_of(const model::provider& owner) {
  const std::string xml = model::write_manifest({&owner, 1}, "");
  const auto identity = [&](detail::section_builder& out) {
    out.bytes(as_text(object_bytes(owner.id)));
    out.text(owner.name);
    out.number(false);
    const auto keywords =
        std::span{owner.keywords}.first(std::min<std::size_t>(owner.keywords.size(), 255));
    out.number(static_cast<std::uint8_t>(keywords.size()));
    for (const model::named_value& keyword : keywords) {
      out.number(static_cast<std::uint8_t>(std::countr_zero(keyword.value)));
      out.text(keyword.name);
    }
  };
  std::string bytes;
  const auto allocate = [&](std::size_t size) {
    bytes.resize(size);
    return bytes.data();
  };
  detail::write_schema(allocate, detail::schema_kind::manifest_provider, identity,
                       [&](detail::section_builder& out) { out.bytes(xml); });
  return bytes;
}

std::string event_functions(const std::string& symbol, const std::string& provider_name,
                            const model::provider& owner, const model::event& event) {
  // Safe names are C++'s, where these are no keywords or stand in std.
  const mc_signature signature{
      owner.fields_of(event),
      {"restrict", "typeof_unqual", "size_t", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t",
       "uint16_t", "uint32_t", "uint64_t"}};
  std::vector<std::string> parameters;
  std::vector<std::string> parts;
  std::ranges::transform(signature.parameters, std::back_inserter(parameters), c_parameter);
  std::ranges::transform(signature.parts, std::back_inserter(parts), c_part);
  if (parameters.empty()) parameters.emplace_back("void");
  const std::size_t count = parts.size();
  // C has no empty arrays.
  if (parts.empty()) parts.emplace_back("{evtrace_detail_bytes, EVTRACE_DETAIL_C_NULL, 0}");
  return fmt::format(R"(static inline struct evtrace_detail_site* evtrace_site_{0}(void) {{
  static struct evtrace_detail_site evtrace_site = {{
      EVTRACE_DETAIL_C_UNPREPARED, &{1},
      {2},
      "", "", 0, 0, evtrace_detail_manifest_event}};
  return &evtrace_site;
}}

static inline int EventEnabled{0}(void) {{ return evtrace_detail_enabled(evtrace_site_{0}()); }}

static inline uint32_t EventWrite{0}({3}) {{
  if (evtrace_detail_enabled(evtrace_site_{0}())) {{
    const struct evtrace_detail_part evtrace_parts[] = {{
        {4}}};
    evtrace_detail_write(evtrace_site_{0}(), evtrace_parts, {5}, sizeof(wchar_t));
  }}
  return 0;
}}

)",
                     symbol, provider_name, cpp_literal(as_text(object_bytes(event.descriptor))),
                     fmt::join(parameters, ", "), fmt::join(parts, ",\n        "), count);
}

}  // namespace

std::string c_header(std::span<const model::provider> providers) {
  std::string text = R"(/* Made by `evtrace generate --c`. Change the manifest, not this file. */
/* NOLINTBEGIN */
#pragma once

#include <evtrace/evtrace.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif

)";
  unique_names provider_names;
  unique_names provider_functions;
  unique_names event_symbols;
  for (const model::provider& owner : providers) {
    const std::string name = provider_names.take("evtrace_manifest_" + to_identifier(owner.symbol));
    text += fmt::format(
        "static struct evtrace_detail_provider {} EVTRACE_DETAIL_C_MAYBE_UNUSED = {{\"\",{}}};\n\n",
        name, literal_lines(schema_bytes_of(owner), 4));
    // mc names these after the provider, and call sites from other generators after its symbol.
    for (const std::string& alias :
         std::set{to_identifier(owner.name), to_identifier(owner.symbol)}) {
      text += fmt::format(
          "static inline uint32_t EventRegister{0}(void) {{ return 0; }}\n"
          "static inline uint32_t EventUnregister{0}(void) {{ return 0; }}\n\n",
          provider_functions.take(alias));
    }
    for (const model::event& event : owner.events) {
      if (event.logged)
        text += event_functions(event_symbols.take(to_identifier(mc_symbol(owner, event))), name,
                                owner, event);
    }
  }
  return text + "#pragma GCC diagnostic pop\n/* NOLINTEND */\n";
}

}  // namespace evtrace::inline v1::codegen
