#include "codegen/event_struct.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/model/vocabulary.hpp"
#include "codegen/cpp_text.hpp"

namespace evtrace::inline v1::codegen {
namespace {

using model::extent;
using model::field;
using model::in_type;
using model::out_type;

/// The fields of a template or of a struct in it.
struct member_list {
  const std::vector<field>* fields;
  std::string lengths_prefix;
  std::vector<std::string> names{};
  /// For a field that holds one: each size that it must equal.
  std::vector<std::vector<std::string>> lengths{};
  std::vector<member_list> structs{};
  std::string type{};  ///< Of a struct.

  [[nodiscard]] std::string length_name(std::size_t index) const {
    return lengths_prefix + std::to_string(index);
  }
};

class struct_writer {
 public:
  explicit struct_writer(std::span<const std::string> map_types) : map_types_{map_types} {}

  std::string write(const std::vector<field>& fields, const std::string& struct_name) {
    top_ = plan(fields, "size", {"info", struct_name});
    for (std::size_t i = 0; i < fields.size(); ++i) {
      note_lengths(top_, i, "this->" + top_.names[i], "");
      const std::string element = fmt::format(
          fmt::runtime(fields[i].count ? "Wire::first(this->{})" : "this->{}"), top_.names[i]);
      member_list& inner = top_.structs[i];
      for (std::size_t j = 0; j < inner.names.size(); ++j)
        note_lengths(inner, j, "item." + inner.names[j], element + "." + inner.names[j]);
    }
    return fmt::format(
        "{}\n  template <class Wire>\n  auto evtrace_payload() const noexcept {{\n{}  }}\n",
        declare(top_, "  "), body(top_, "this->", "    "));
  }

 private:
  static member_list plan(const std::vector<field>& fields, const std::string& lengths_prefix,
                          cpp_scope scope) {
    member_list list{&fields, lengths_prefix};
    scope.take("Wire");
    list.lengths.resize(fields.size());
    for (const field& item : fields) list.names.push_back(scope.take(item.name));
    for (const field& item : fields) {
      const std::string type = item.in == in_type::structure ? scope.take(item.name + "_item") : "";
      list.structs.push_back(type.empty() ? member_list{}
                                          : plan(item.members, "inner_size", {type}));
      list.structs.back().type = type;
    }
    return list;
  }

  /// `from_outside` reaches a struct's member from the event, for a length that the event holds.
  void note_lengths(member_list& list, std::size_t index, const std::string& value,
                    const std::string& from_outside) {
    const field& item = (*list.fields)[index];
    const auto note = [&](const extent& size, bool of_element) {
      if (!size.in_field()) return;
      const bool outer = size.from == extent::source::outer;
      const std::string& reached = outer ? from_outside : value;
      (outer ? top_ : list)
          .lengths[size.index]
          .push_back((of_element ? "Wire::first(" + reached + ")" : reached) + ".size()");
    };
    note(item.count, false);
    if (takes_length(item)) note(item.length, static_cast<bool>(item.count));
  }

  [[nodiscard]] std::string element_type(const field& item, const member_list& inner) const {
    if (item.in == in_type::structure) return inner.type;
    if (item.map && model::is_integer(item.in) && model::fixed_size(item.in) <= 4)
      return map_types_[*item.map];
    if (item.in == in_type::uint16 && item.out == out_type::port) return "evtrace::port";
    if (item.in == in_type::uint32 && item.out == out_type::ipv4) return "evtrace::ipv4";
    if (item.in == in_type::binary && item.out == out_type::ipv6 && !item.length)
      return "evtrace::ipv6";
    if (model::is_wide_text(item.in)) return "std::u16string_view";
    switch (item.in) {
      case in_type::ansi_string:
      case in_type::counted_ansi_string: return "std::string_view";
      case in_type::binary:
      case in_type::counted_binary:
      case in_type::sid: return "std::span<const std::byte>";
      case in_type::boolean: return "bool";
      case in_type::guid: return "evtrace::guid";
      case in_type::pointer: return "const void*";
      case in_type::filetime: return "std::chrono::system_clock::time_point";
      case in_type::systemtime: return "evtrace::system_time";
      default: return stored_type(item.in);
    }
  }

  [[nodiscard]] std::string declare(const member_list& list, const std::string& indent) const {
    std::string text;
    for (std::size_t i = 0; i < list.names.size(); ++i) {
      const field& item = (*list.fields)[i];
      if (!list.lengths[i].empty()) continue;
      if (item.in == in_type::structure)
        text += fmt::format("{0}struct {1} {{\n{2}{0}}};\n", indent, list.structs[i].type,
                            declare(list.structs[i], indent + "  "));
      std::string type = element_type(item, list.structs[i]);
      if (item.count) type = fmt::format("std::span<{} const>", type);
      std::string note;
      if (item.count.from == extent::source::fixed)
        note += fmt::format(" {} elements.", item.count.index);
      if (takes_length(item) && item.length.from == extent::source::fixed)
        note += fmt::format(" Length {}.", item.length.index);
      text += fmt::format("{}{} {}{{}};{}\n", indent, type, list.names[i],
                          note.empty() ? "" : "  //" + note);
    }
    return text;
  }

  [[nodiscard]] std::string size_text(const extent& size, const member_list& list) const {
    if (!size.in_field()) return std::to_string(size.index);
    return (size.from == extent::source::outer ? top_ : list).length_name(size.index);
  }

  [[nodiscard]] std::string element_part(const member_list& list, std::size_t index,
                                         const std::string& value,
                                         const std::string& indent) const {
    const field& item = (*list.fields)[index];
    if (item.in == in_type::structure) {
      return fmt::format("[&]([[maybe_unused]] const auto& item) {{\n{}{}}}({})",
                         body(list.structs[index], "item.", indent + "  "), indent, value);
    }
    const bool is_text = item.in == in_type::ansi_string || item.in == in_type::unicode_string;
    if (item.in == in_type::sid && !item.length) return fmt::format("Wire::sid({})", value);
    if (takes_length(item)) {
      return fmt::format("Wire::{}({}, {})",
                         is_text && !item.length.in_field() ? "padded" : "exactly", value,
                         size_text(item.length, list));
    }
    if (is_text) return fmt::format("Wire::terminated({})", value);
    const bool is_enum = item.map && element_type(item, {}) == map_types_[*item.map];
    return is_enum ? fmt::format("Wire::template as<{}>({})", stored_type(item.in), value)
                   : fmt::format("Wire::value({})", value);
  }

  [[nodiscard]] std::string body(const member_list& list, const std::string& owner,
                                 const std::string& indent) const {
    const std::string part_indent = indent + "    ";
    std::string text;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < list.names.size(); ++i) {
      const field& item = (*list.fields)[i];
      const std::string element = &list == &top_ ? "element" : "inner_element";
      if (!list.lengths[i].empty()) {
        text += fmt::format("{}const std::size_t {} = Wire::longest({{{}}});\n", indent,
                            list.length_name(i), fmt::join(list.lengths[i], ", "));
        parts.push_back(
            fmt::format("Wire::template as<{}>({})", stored_type(item.in), list.length_name(i)));
      } else if (item.count) {
        parts.push_back(fmt::format("Wire::each({}, {}, [=](const auto& {}) {{ return {}; }})",
                                    owner + list.names[i], size_text(item.count, list), element,
                                    element_part(list, i, element, part_indent)));
      } else {
        parts.push_back(element_part(list, i, owner + list.names[i], part_indent));
      }
    }
    return fmt::format("{}{}return Wire::all({}{});\n", text, indent,
                       parts.size() > 1 ? "\n" + part_indent : "",
                       fmt::join(parts, ",\n" + part_indent));
  }

  std::span<const std::string> map_types_;
  member_list top_{};
};

}  // namespace

std::string stored_type(in_type type, std::string_view scope) {
  if (type == in_type::float32) return "float";
  if (type == in_type::float64) return "double";
  return fmt::format("{}{}int{}_t", scope,
                     model::is_signed(type) || type == in_type::boolean ? "" : "u",
                     8 * model::fixed_size(type));
}

std::string event_members(const std::vector<field>& fields, const std::string& struct_name,
                          std::span<const std::string> map_types) {
  return struct_writer{map_types}.write(fields, struct_name);
}

}  // namespace evtrace::inline v1::codegen
