#pragma once

#include <algorithm>

#include "base/text.hpp"

namespace evtrace::inline v1::model {

inline constexpr std::uint16_t us_english = 0x409;

/// Of the languages that Windows itself is shown in, and a few regions beside them, by [MS-LCID].
/// A language without a region gets the neutral id.
inline std::optional<std::uint16_t> language_id(std::string_view culture) {
  constexpr auto known = std::to_array<std::pair<std::string_view, std::uint16_t>>(
      {{"ar-SA", 0x401}, {"bg-BG", 0x402},  {"ca-ES", 0x403},  {"zh-TW", 0x404},
       {"cs-CZ", 0x405}, {"da-DK", 0x406},  {"de-DE", 0x407},  {"el-GR", 0x408},
       {"en-US", 0x409}, {"fi-FI", 0x40B},  {"fr-FR", 0x40C},  {"he-IL", 0x40D},
       {"hu-HU", 0x40E}, {"is-IS", 0x40F},  {"it-IT", 0x410},  {"ja-JP", 0x411},
       {"ko-KR", 0x412}, {"nl-NL", 0x413},  {"nb-NO", 0x414},  {"pl-PL", 0x415},
       {"pt-BR", 0x416}, {"ro-RO", 0x418},  {"ru-RU", 0x419},  {"hr-HR", 0x41A},
       {"sk-SK", 0x41B}, {"sv-SE", 0x41D},  {"th-TH", 0x41E},  {"tr-TR", 0x41F},
       {"id-ID", 0x421}, {"uk-UA", 0x422},  {"sl-SI", 0x424},  {"et-EE", 0x425},
       {"lv-LV", 0x426}, {"lt-LT", 0x427},  {"fa-IR", 0x429},  {"vi-VN", 0x42A},
       {"eu-ES", 0x42D}, {"hi-IN", 0x439},  {"ms-MY", 0x43E},  {"kk-KZ", 0x43F},
       {"gl-ES", 0x456}, {"zh-CN", 0x804},  {"de-CH", 0x807},  {"en-GB", 0x809},
       {"es-MX", 0x80A}, {"fr-BE", 0x80C},  {"nl-BE", 0x813},  {"pt-PT", 0x816},
       {"zh-HK", 0xC04}, {"de-AT", 0xC07},  {"en-AU", 0xC09},  {"es-ES", 0xC0A},
       {"fr-CA", 0xC0C}, {"en-CA", 0x1009}, {"fr-CH", 0x100C}, {"sr-Latn-RS", 0x241A}});
  for (const auto& [name, id] : known) {
    if (equal_ignoring_case(name, culture)) return id;
    if (equal_ignoring_case(name.substr(0, 2), culture)) return id & 0x3FF;
  }
  const std::optional<std::uint64_t> number = parse_number(culture);
  if (number && *number <= UINT16_MAX) return *number;
  return std::nullopt;
}

}  // namespace evtrace::inline v1::model
