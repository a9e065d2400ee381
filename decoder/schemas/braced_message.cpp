#include "decoder/schemas/braced_message.hpp"

#include "manifest/schema_bytes/braced_statement.hpp"

namespace evtrace::inline v1::decode {

std::vector<braced_piece> parse_braced_message(const model::statement& source) {
  constexpr std::size_t max_inserts = 256;
  const std::vector<std::size_t> positions = model::argument_positions(source);
  const auto place = [&](int& argument) {
    if (argument == detail::replacement::absent) return;
    const auto index = static_cast<std::size_t>(argument);
    argument = index < positions.size() ? static_cast<int>(positions[index]) : INT32_MAX;
  };
  std::vector<braced_piece> pieces(1);
  const detail::brace_fault fault = detail::brace_scanner{source.braces}.scan(
      [&](char c) { pieces.back().text += c; },
      [&](detail::replacement next) {
        if (pieces.size() > max_inserts) {
          pieces.back().text += "{}";
          return;
        }
        for (int* argument : {&next.argument, &next.width.argument, &next.precision.argument})
          place(*argument);
        pieces.back().insert = next;
        pieces.emplace_back();
      });
  if (fault != detail::brace_fault::none) pieces.assign(1, braced_piece{source.braces});
  return pieces;
}

}  // namespace evtrace::inline v1::decode
