#include "codegen/mc_functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/cpp_text.hpp"
#include "codegen/event_struct.hpp"
#include "manifest/model/vocabulary.hpp"

namespace evtrace::inline v1::codegen {
namespace {

using model::in_type;

class mc_signature {
 public:
  explicit mc_signature(const std::vector<model::field>& fields) {
    for (const model::field& item : fields) names_.push_back(scope_.take(item.name));
    for (std::size_t i = 0; i < fields.size(); ++i) add(fields[i], names_[i]);
  }

  std::vector<std::string> parameters;
  std::vector<std::string> parts;

 private:
  [[nodiscard]] std::string size_text(const model::extent& size) const {
    return fmt::format("static_cast<std::size_t>({})",
                       size.in_field() ? names_[size.index] : std::to_string(size.index));
  }

  /// mc asks for a size where the template cannot give it.
  std::string add_size_parameter(const model::field& item, const char* type) {
    std::string name = scope_.take(item.name + "_Len_");
    parameters.push_back(fmt::format("{} {}", type, name));
    return name;
  }

  void add_text(const model::field& item, const std::string& name, const std::string& times) {
    const bool wide = model::is_wide_text(item.in);
    if (takes_length(item)) {
      parts.push_back(fmt::format("Wire::units({}, {}{})", name, size_text(item.length), times));
    } else if (item.count) {
      parts.push_back(
          fmt::format("Wire::units({}, {})", name, add_size_parameter(item, "std::uint32_t")));
    } else if (item.in >= in_type::counted_unicode_string) {
      const std::string size = add_size_parameter(item, "std::uint16_t");
      parts.push_back(fmt::format("Wire::template as<std::uint16_t>({0}{1}), Wire::units({2}, {0})",
                                  size, wide ? " * 2U" : "", name));
    } else {
      parts.push_back(fmt::format("Wire::text({})", name));
    }
    parameters.push_back((wide ? "evtrace::mc_wide_text " : "const char* ") + name);
  }

  void add_pointer(const model::field& item, const std::string& name, const std::string& times) {
    const std::size_t fixed = item.in == in_type::pointer ? 8
                              : item.in == in_type::binary && !item.length
                                  ? 16
                                  : model::fixed_size(item.in);
    if (fixed != 0 || takes_length(item)) {
      parts.push_back(fmt::format("Wire::bytes({}, {}{})", name,
                                  fixed != 0 ? std::to_string(fixed) : size_text(item.length),
                                  times));
    } else if (item.in == in_type::structure || item.count) {
      parts.push_back(fmt::format("Wire::bytes({}, {}{})", name,
                                  add_size_parameter(item, "std::uint32_t"),
                                  item.in == in_type::structure ? times : ""));
    } else if (item.in == in_type::sid) {
      parts.push_back(fmt::format("Wire::sid_at({})", name));
    } else {
      parts.push_back(fmt::format("Wire::value({0}), Wire::bytes({1}, {0})",
                                  add_size_parameter(item, "std::uint16_t"), name));
    }
    parameters.push_back("const void* " + name);
  }

  void add(const model::field& item, const std::string& name) {
    const std::string times = item.count ? " * " + size_text(item.count) : "";
    const bool by_value = model::is_integer(item.in) ||
                          (item.in >= in_type::float32 && item.in <= in_type::boolean) ||
                          item.in == in_type::pointer;
    if (model::is_text(item.in)) {
      add_text(item, name, times);
    } else if (by_value && !item.count) {
      parameters.push_back((item.in == in_type::pointer ? "const void*" : stored_type(item.in)) +
                           " " + name);
      parts.push_back(fmt::format("Wire::value({})", name));
    } else {
      add_pointer(item, name, times);
    }
  }

  cpp_scope scope_{"Wire", "Provider"};
  std::vector<std::string> names_;
};

}  // namespace

std::string mc_event_functions(const std::string& symbol, const std::string& provider_type,
                               const std::string& event_type,
                               const std::vector<model::field>& fields) {
  const mc_signature signature{fields};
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
                     symbol, provider_type, event_type, fmt::join(signature.parameters, ", "),
                     fmt::join(signature.parts, ", "));
}

std::string mc_provider_functions(const std::string& symbol) {
  return fmt::format(
      "inline std::uint32_t EventRegister{0}() {{ return 0; }}\ninline std::uint32_t "
      "EventUnregister{0}() {{ return 0; }}\n\n",
      symbol);
}

}  // namespace evtrace::inline v1::codegen
