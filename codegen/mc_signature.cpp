#include "codegen/mc_signature.hpp"

#include <fmt/format.h>

#include "base/model/vocabulary.hpp"

namespace evtrace::inline v1::codegen {

using model::in_type;

mc_signature::mc_signature(const std::vector<model::field>& fields, cpp_scope scope)
    : scope_{std::move(scope)} {
  for (const model::field& item : fields) names_.push_back(scope_.take(item.name));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const model::field& item = fields[i];
    const bool by_value = model::is_integer(item.in) ||
                          (item.in >= in_type::float32 && item.in <= in_type::boolean) ||
                          item.in == in_type::pointer;
    if (model::is_text(item.in)) {
      add_text(item, names_[i]);
    } else if (by_value && !item.count) {
      parameters.push_back({parameter::form::value, names_[i], item.in});
      parts.push_back({part::form::value, names_[i]});
    } else {
      add_pointer(item, names_[i]);
    }
  }
}

std::string mc_signature::size_text(const model::extent& size) const {
  return size.in_field() ? names_[size.index] : std::to_string(size.index);
}

std::vector<std::string> mc_signature::times_count(const model::field& item,
                                                   std::string size) const {
  std::vector factors{std::move(size)};
  if (item.count) factors.push_back(size_text(item.count));
  return factors;
}

/// mc asks for a size where the template cannot give it.
std::string mc_signature::add_size_parameter(const model::field& item, in_type type) {
  parameters.push_back({parameter::form::value, scope_.take(item.name + "_Len_"), type});
  return parameters.back().name;
}

void mc_signature::add_text(const model::field& item, const std::string& name) {
  const bool wide = model::is_wide_text(item.in);
  const part::form units = wide ? part::form::wide_units : part::form::units;
  if (takes_length(item)) {
    parts.push_back({units, name, times_count(item, size_text(item.length))});
  } else if (item.count) {
    parts.push_back({units, name, {add_size_parameter(item, in_type::uint32)}});
  } else if (item.in >= in_type::counted_unicode_string) {
    const std::string size = add_size_parameter(item, in_type::uint16);
    parts.push_back({part::form::counted_size, size, {size, wide ? "2" : "1"}});
    parts.push_back({units, name, {size}});
  } else {
    parts.push_back({wide ? part::form::wide_text : part::form::text, name});
  }
  parameters.push_back({wide ? parameter::form::wide_text : parameter::form::text, name});
}

void mc_signature::add_pointer(const model::field& item, const std::string& name) {
  const std::size_t fixed = item.in == in_type::pointer ? 8
                            : item.in == in_type::binary && !item.length
                                ? 16
                                : model::fixed_size(item.in);
  if (fixed != 0 || takes_length(item)) {
    parts.push_back(
        {part::form::bytes, name,
         times_count(item, fixed != 0 ? std::to_string(fixed) : size_text(item.length))});
  } else if (item.in == in_type::structure) {
    parts.push_back(
        {part::form::bytes, name, times_count(item, add_size_parameter(item, in_type::uint32))});
  } else if (item.count) {
    parts.push_back({part::form::bytes, name, {add_size_parameter(item, in_type::uint32)}});
  } else if (item.in == in_type::sid) {
    parts.push_back({part::form::sid, name});
  } else {
    const std::string size = add_size_parameter(item, in_type::uint16);
    parts.push_back({part::form::value, size});
    parts.push_back({part::form::bytes, name, {size}});
  }
  parameters.push_back({parameter::form::bytes, name});
}

std::string mc_symbol(const model::provider& owner, const model::event& event) {
  if (!event.symbol.empty()) return event.symbol;
  const model::event_descriptor& d = event.descriptor;
  return fmt::format("{}_EVENT_{:#x}_{:x}_{:x}_{:x}_{:x}_{:x}_{:x}", owner.symbol, d.id, d.version,
                     d.channel, d.level, d.opcode, d.task, d.keywords);
}

}  // namespace evtrace::inline v1::codegen
