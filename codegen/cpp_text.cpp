#include "codegen/cpp_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sdk/common/filter_rule.hpp"

namespace evtrace::inline v1::codegen {
namespace {

constexpr std::string_view forbidden_words =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class compl concept const consteval constexpr constinit const_cast continue "
    "co_await co_return co_yield decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if import inline int long module mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast requires return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename "
    "typeof union unsigned using virtual void volatile wchar_t while xor xor_eq std boost evtrace "
    "main assert errno linux unix stdin stdout stderr offsetof alloca sched_priority si_pid "
    "si_uid si_status si_addr si_value sa_handler st_atime st_mtime st_ctime NULL TRUE FALSE "
    "DEBUG NDEBUG NAN INFINITY BUFSIZ WEOF BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN CSIGNAL DOMAIN "
    "OVERFLOW";

constexpr std::string_view macro_patterns =
    "SIG* *_MAX *_MIN *_WIDTH *_OK CLOCK_* CLOCKS_* TIME_* TIMER_* SCHED_* PTHREAD_* SEEK_* LC_* "
    "ADJ_* STA_* MOD_* CLONE_* CPU_* FD_* EXIT_* RENAME_* ATOMIC_* FLT_* DBL_* LDBL_* BOOST_* "
    "EVTRACE_* F_* *_FILENO";

bool may_be_macro(const std::string& name) {
  if (name.starts_with("SYS_") || name.starts_with("evtrace_")) return true;
  if (std::ranges::any_of(name, [](char c) { return c != detail::to_upper(c); })) return false;
  const bool like_errno = name.size() > 2 && name[0] == 'E' && name.find('_') == std::string::npos;
  return like_errno ||
         std::ranges::any_of(split(macro_patterns, " "), [&](std::string_view pattern) {
           return detail::matches_pattern(pattern, name);
         });
}

}  // namespace

std::string safe_name(std::string_view text) {
  static const std::vector<std::string_view> listed = split(forbidden_words, " ");
  static const std::set<std::string_view> forbidden{listed.begin(), listed.end()};
  std::string name = to_identifier(text.substr(0, 200));
  name.erase(std::ranges::unique(name, [](char a, char b) { return a == '_' && b == '_'; }).begin(),
             name.end());
  if (name[0] == '_') name.insert(0, "x");
  return forbidden.contains(name) || (may_be_macro(name) && !name.ends_with('_')) ? name + "_"
                                                                                  : name;
}

std::string cpp_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    if (c == '"' || c == '\\' || c == '?' || c == '\n') {
      literal += {'\\', c == '\n' ? 'n' : c};
    } else {
      literal += c >= ' ' && c <= '~' ? std::string{c}
                                      : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + '"';
}

std::string literal_lines(std::string_view bytes, std::size_t indent) {
  std::string lines;
  while (!bytes.empty()) {
    const std::size_t length = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
    lines += "\n" + std::string(indent, ' ') + cpp_literal(bytes.substr(0, length));
    bytes.remove_prefix(length);
  }
  return lines;
}

std::string comment_text(std::string_view text) {
  constexpr std::size_t longest = 96;
  std::string line{text.substr(0, longest)};
  // A backslash, or its trigraph, would carry the comment on to the next line.
  std::ranges::replace_if(
      line, [](char c) { return c < ' ' || c > '~' || c == '\\' || c == '?'; }, ' ');
  return std::string{trim(line)} + (text.size() > longest ? "..." : "");
}

}  // namespace evtrace::inline v1::codegen
