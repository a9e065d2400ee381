#pragma once

#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

/// A printf conversion from a format file. It is taken apart and put together again, so that no
/// text from a file ever serves as a format itself.
struct printf_conversion {
  static constexpr int widest = 4096;
  static constexpr int from_argument = -2;

  explicit printf_conversion(std::string_view text);

  void set_width(std::int64_t given);
  void set_precision(std::int64_t given);

  [[nodiscard]] bool has_flag(char flag) const { return flags.find(flag) != std::string::npos; }

  /// The type if it is one for real numbers, or else 'g'.
  [[nodiscard]] char real_type() const;

  /// `size` is the argument's, in bytes.
  void append_integer(text_buffer& out, std::uint64_t bits, std::size_t size) const;
  void append_real(text_buffer& out, double number) const;
  void append_pointer(text_buffer& out, std::uint64_t address) const;
  void append_text(text_buffer& out, std::string_view text) const;

  std::string flags;
  int width = 0;
  int precision = -1;
  std::size_t narrowed_to = 8;  ///< Bytes, by h or hh.
  char type = 's';
};

}  // namespace evtrace::inline v1::decode
