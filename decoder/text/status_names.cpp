#include "decoder/text/status_names.hpp"

#include <map>

#include "base/text.hpp"

namespace evtrace::inline v1::decode {

std::string_view status_name(status_kind kind, std::uint32_t code) {
  constexpr std::uint64_t first_of_winsock = 10000;
  static const auto names = [] {
    std::map<std::pair<status_kind, std::uint64_t>, std::string_view> all;
    for (const std::string_view line : split(status_name_lines(), "\n")) {
      const std::vector<std::string_view> words = split(line, " ");
      const bool is_winsocks = words[0] == "S";
      all.try_emplace({is_winsocks ? status_kind::win32_error : status_kind{line[0]},
                       parse_number(words[1]).value_or(0) + (is_winsocks ? first_of_winsock : 0)},
                      words[2]);
    }
    return all;
  }();
  // An HRESULT may wrap either of the others.
  auto found = names.find({kind, code});
  if (found == names.end() && kind == status_kind::hresult) {
    if (code >> 16 == 0x8007) found = names.find({status_kind::win32_error, code & 0xFFFF});
    if ((code & 0x10000000) != 0) found = names.find({status_kind::nt_status, code ^ 0x10000000});
  }
  return found != names.end() ? found->second : std::string_view{};
}

}  // namespace evtrace::inline v1::decode
