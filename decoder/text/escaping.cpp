#include "decoder/text/escaping.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// Of a signed char, or of each in a vector: not printable ASCII, or one of the special ones.
template <char... Special, class Characters>
auto needs_care(Characters c) {
  return (((c < ' ') | (c == 0x7F)) | ... | (c == Special));
}

template <char... Special>
std::size_t plain_length(std::string_view text) {
  using block [[gnu::vector_size(8)]] = signed char;
  std::size_t run = 0;
  for (block next; run + sizeof next <= text.size(); run += sizeof next) {
    std::memcpy(&next, text.data() + run, sizeof next);
    if (std::bit_cast<std::uint64_t>(needs_care<Special...>(next)) != 0) break;
  }
  while (run < text.size() && needs_care<Special...>(static_cast<signed char>(text[run])) == 0)
    ++run;
  return run;
}

/// Copies runs of plain characters, and hands each other code point to `escape`.
template <char... Special, class Escape>
text_buffer& append_escaped(text_buffer& out, std::string_view text, Escape escape) {
  for (;;) {
    const std::size_t run = plain_length<Special...>(text);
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

}  // namespace

text_buffer& operator<<(text_buffer& out, xml_text escaped) {
  return append_escaped<'<', '>', '&', '"'>(out, escaped.text, [&](char32_t code) {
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
  return append_escaped<'"', '\\'>(out << '"', escaped.text,
                                   [&](char32_t code) { append_with_backslash(out, code); })
         << '"';
}

text_buffer& operator<<(text_buffer& out, const terminal_text& escaped) {
  if (escaped.quoted) return out << json_string{escaped.text};
  return append_escaped(out, escaped.text,
                        [&](char32_t code) { append_with_backslash(out, code); });
}

}  // namespace evtrace::inline v1::decode
