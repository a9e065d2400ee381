#include "export/parquet/export_stamp.hpp"

#include <fmt/format.h>

#include "support/files.hpp"

namespace evtrace::inline v1::exports {

export_stamp export_stamp::of_file(const std::string& path) {
  // Behind the stamp come only the writer's name and three bytes for each column.
  constexpr std::size_t searched = 1 << 20;
  const mapping file{path};
  const std::string_view end = as_text(file.bytes().last(std::min(file.bytes().size(), searched)));
  const std::size_t at = end.rfind(key);
  if (at == std::string_view::npos) return {};
  // Thrift puts a field's id and its length before the value.
  const std::size_t value = std::min(end.size(), at + key.size() + 2);
  const std::vector words = split(end.substr(value, export_stamp{}.text().size()), " ");
  if (words.size() != 2) return {};
  return {parse_number(words[0]).value_or(0), parse_number(words[1]).value_or(0)};
}

std::string export_stamp::text() const { return fmt::format("{:#018x} {:#018x}", filter, events); }

}  // namespace evtrace::inline v1::exports
