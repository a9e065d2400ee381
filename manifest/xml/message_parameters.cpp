#include "manifest/xml/message_parameters.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace evtrace::inline v1::model {
namespace {

std::string_view leading_digits(std::string_view text) {
  return text.substr(0, text.find_first_not_of("0123456789"));
}

/// A parameter often ends in %0, which would end the whole message.
std::string_view up_to_its_end(std::string_view parameter) {
  std::size_t at = parameter.find('%');
  while (at != std::string_view::npos && parameter.substr(at, 2) != "%0")
    at = parameter.find('%', at + 2);
  return parameter.substr(0, at);
}

}  // namespace

std::string insert_parameters(std::string_view message, const parameter_table& parameters,
                              std::size_t most_bytes) {
  std::string result;
  for (bool after_insert = false; !message.empty() && result.size() <= most_bytes;) {
    const std::string_view number =
        message.starts_with("%%") ? leading_digits(message.substr(2)) : "";
    if (number.empty()) {
      const std::size_t digits =
          message[0] == '%' ? leading_digits(message.substr(1, 2)).size() : 0;
      const std::string_view token =
          message.substr(0, message[0] == '%' ? std::max<std::size_t>(2, 1 + digits) : 1);
      after_insert = digits != 0;
      result += token;
      message.remove_prefix(token.size());
      continue;
    }
    if (const auto found = parameters.find(parse_number(number).value_or(UINT64_MAX));
        found != parameters.end()) {
      // Or the text's first character could lengthen the insert.
      result.append(after_insert ? "!s!" : "").append(up_to_its_end(found->second));
    } else {
      result.append("%%%%").append(number);
    }
    after_insert = false;
    message.remove_prefix(2 + number.size());
  }
  return result.append(message);
}

}  // namespace evtrace::inline v1::model
