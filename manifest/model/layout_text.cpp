#include "manifest/model/layout_text.hpp"

#include <fmt/format.h>

#include "base/model/vocabulary.hpp"

namespace evtrace::inline v1::model {

std::string layout_text(const field& described) {
  const auto size_text = [](const extent& size) {
    return size.in_field() ? size.name : std::to_string(size.index);
  };
  std::string text = described.in == in_type::structure ? "struct " + layout_text(described.members)
                                                        : std::string{in_type_name(described.in)};
  if (described.length) text += fmt::format("({})", size_text(described.length));
  text += " " + described.name;
  if (described.count) text += fmt::format("[{}]", size_text(described.count));
  return text;
}

std::string layout_text(const std::vector<field>& fields) {
  std::string text;
  for (const field& next : fields) text += (text.empty() ? "" : ", ") + layout_text(next);
  return "{" + text + "}";
}

}  // namespace evtrace::inline v1::model
