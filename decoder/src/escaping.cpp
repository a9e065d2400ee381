#include "escaping.hpp"

namespace evtrace::inline v1::decode {
namespace {

using character_set = std::array<bool, 256>;

constexpr character_set printable_ascii_except(std::string_view special) {
  character_set plain{};
  for (std::size_t c = ' '; c <= '~'; ++c)
    plain[c] = special.find(static_cast<char>(c)) == std::string_view::npos;
  return plain;
}

/// Copies runs of plain characters, and hands each other code point to `escape`.
template <class Escape>
text_buffer& append_escaped(text_buffer& out, std::string_view text, const character_set& plain,
                            Escape escape) {
  for (;;) {
    std::size_t run = 0;
    while (run < text.size() && plain[static_cast<unsigned char>(text[run])]) ++run;
    out << text.substr(0, run);
    if (run == text.size()) [[likely]]
      return out;
    text.remove_prefix(run);
    escape(take_code_point(text));
  }
}

void append_utf8(text_buffer& out, char32_t code) {
  std::string bytes;
  append_code_point(bytes, code);
  out << bytes;
}

void append_with_backslash(text_buffer& out, char32_t code) {
  constexpr std::u32string_view short_forms = U"\"\\\n\r\t";
  if (const std::size_t which = short_forms.find(code); which != std::u32string_view::npos) {
    out << '\\' << std::string_view{"\"\\nrt"}[which];
  } else if (is_control(code)) {
    out << fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
  } else {
    append_utf8(out, code);
  }
}

constexpr character_set plain_in_xml = printable_ascii_except("<>&\"");
constexpr character_set plain_in_quotes = printable_ascii_except("\"\\");
constexpr character_set plain_on_terminal = printable_ascii_except("");

}  // namespace

text_buffer& operator<<(text_buffer& out, xml_text escaped) {
  return append_escaped(out, escaped.text, plain_in_xml, [&](char32_t code) {
    switch (code) {
      case '<': out << "&lt;"; break;
      case '>': out << "&gt;"; break;
      case '&': out << "&amp;"; break;
      case '"': out << "&quot;"; break;
      default:
        const bool allowed =
            code == '\t' || code == '\n' || code == '\r' || (code >= 0x7F && code < 0xA0);
        out << "&#" << static_cast<std::uint32_t>(allowed ? code : visible(code)) << ';';
    }
  });
}

text_buffer& operator<<(text_buffer& out, json_string escaped) {
  return append_escaped(out << '"', escaped.text, plain_in_quotes,
                        [&](char32_t code) { append_with_backslash(out, code); })
         << '"';
}

text_buffer& operator<<(text_buffer& out, terminal_text escaped) {
  if (escaped.quoted) return out << json_string{escaped.text};
  return append_escaped(out, escaped.text, plain_on_terminal,
                        [&](char32_t code) { append_with_backslash(out, code); });
}

}  // namespace evtrace::inline v1::decode
