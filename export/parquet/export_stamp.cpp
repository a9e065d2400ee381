#include "export/parquet/export_stamp.hpp"

#include <fmt/format.h>

#include "support/files.hpp"

namespace evtrace::inline v1::exports {

std::optional<export_stamp> export_stamp::of_file(const std::string& path) {
  // Behind the stamp come only the writer's name and three bytes for each column.
  constexpr std::size_t searched = 1 << 20;
  const mapping file{path};
  const std::string_view end = as_text(file.bytes().last(std::min(file.bytes().size(), searched)));
  const std::size_t at = end.rfind(key);
  if (at == std::string_view::npos) return std::nullopt;
  // Thrift puts a field's id and its length before the value.
  const std::size_t value = std::min(end.size(), at + key.size() + 2);
  const std::vector words = split(end.substr(value, export_stamp{}.text().size()), " ");
  if (words.size() != 4) return std::nullopt;
  const auto number = [&](std::size_t index) { return parse_number(words[index]).value_or(0); };
  return export_stamp{number(0), {number(1), number(2), number(3)}};
}

std::string export_stamp::text() const {
  return fmt::format("{:#018x} {:#018x} {:#018x} {:#018x}", filter, yield.events,
                     yield.decoded_events, yield.whole_spans);
}

}  // namespace evtrace::inline v1::exports
