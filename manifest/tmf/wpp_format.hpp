#pragma once

#include "manifest/model/model.hpp"

namespace evtrace::inline v1::decode {

enum class scope_edge : std::uint8_t { none, enter, leave };

/// How a WPP argument is shown, beyond what its field's types say.
enum class wpp_display : std::uint8_t {
  plain,
  number,  ///< By the printf conversion.
  real,
  long_real,
  list,      ///< The name at the value's position.
  set,       ///< The names at the positions of its bits.
  duration,  ///< In 100 ns.
  due_time,  ///< A time, or if negative a duration.
  four_characters,
  utf32_text,
  hex_dump,
  mac_address,
  error_number
};

struct wpp_argument {
  wpp_display display = wpp_display::plain;
  std::vector<std::string> names{};
};

/// One #typev entry of a .tmf file.
struct wpp_format {
  static constexpr std::size_t first_argument = 10;
  static constexpr std::size_t no_insert = 0;

  struct piece {
    std::string text;
    std::size_t insert = no_insert;  ///< The number after '%', which follows the text.
    std::string conversion{};        ///< What stood between the '!'s.
  };

  bool known = false;       ///< False for the stand-in of a message without a format.
  bool by_evtrace = false;  ///< Its conversions are glibc's.
  guid message_id{};
  std::uint16_t number = 0;
  guid provider{};
  std::string module{};
  std::string component{};
  std::string subcomponent{};
  std::string file{};
  std::uint32_t line = 0;
  std::string file_line{};
  std::string function{};
  std::string level_name{};
  std::string flags_name{};
  std::uint8_t level = 0;
  std::uint64_t keywords = 0;
  std::vector<model::named_value> flags{};  ///< Each with all of `keywords`, or with every bit.
  scope_edge scope = scope_edge::none;

  std::vector<piece> pieces{};
  std::vector<model::field> fields{};
  std::vector<wpp_argument> arguments{};
  std::vector<model::value_map> maps{};
};

}  // namespace evtrace::inline v1::decode
