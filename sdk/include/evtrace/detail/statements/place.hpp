#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/event_info.hpp>

// Carries a statement's texts from an expression, where no type can be declared, into templates.
// They must not be template arguments of anything that is emitted: symbols would then hold what
// `evtrace strip` is to remove. So a place is known by its hash.
namespace evtrace::inline v1::detail {

enum class statement_role : std::uint8_t {
  plain,
  enter,
  leave,
  leave_with_result,
  leave_by_exception
};

struct statement_place {
  const char* format;
  const char* file;
  const char* function;
  std::uint32_t line;
  evtrace::level level;
  std::uint64_t keywords = 0;
  statement_role role = statement_role::plain;
  bool format_is_constant = true;
};

constexpr std::size_t text_length(const char* text) {
  std::size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

/// For EVTRACE_DETAIL_IS_KNOWN, which would also pass texts that only the optimiser can read.
constexpr char first_of_constant(const char* text) {
  if (!std::is_constant_evaluated()) EVTRACE_DETAIL_NO_CONSTANT_EXPRESSION();
  return text[0];
}

/// Without the template arguments that GCC adds to some.
consteval std::size_t function_name_length(const char* name) {
  const std::size_t size = EVTRACE_DETAIL_STRLEN(name);
  if (size == 0 || name[size - 1] != '>') return size;
  std::size_t end = size - 1;
  for (int depth = 1; depth > 0 && end > 0;) {
    const char c = name[--end];
    depth += static_cast<int>(c == '>') - static_cast<int>(c == '<');
  }
  std::string_view bare{name, end};
  if (bare.ends_with(' ')) bare.remove_suffix(1);
  // The brackets may also belong to an operator's name, or to the type that it converts to.
  return bare.empty() || bare == "operator" || bare.starts_with("operator ") ? size : bare.size();
}

struct text_pointer {
  const char* text;
};

struct not_constant {};

template <std::size_t Length>
struct constant_text {
  constexpr constant_text(not_constant /*none*/) {}
  constexpr explicit constant_text(const char* text) : known{true} {
    for (std::size_t i = 0; i < Length; ++i) chars[i] = text[i];
  }

  char chars[Length + 1]{};  // NOLINT(modernize-avoid-c-arrays): the cheapest for the compiler
  bool known = false;
};

/// A class, so that the compiler hashes the name of a file or function only once.
template <constant_text Text>
struct hashed_text {
  static constexpr std::uint64_t hash =
      hash_bytes(Text.chars, sizeof Text.chars - (Text.known ? 0 : 1));
  static constexpr bool known = Text.known;
  static consteval const char* get() { return Text.chars; }
};

EVTRACE_DETAIL_ALLOW_PLAIN_FRIENDS

template <std::uint64_t Hash>
struct hashed_place {
  friend consteval statement_place place_behind(hashed_place);
  static consteval statement_place get() { return place_behind(hashed_place{}); }
};

EVTRACE_DETAIL_USUAL_WARNINGS

/// Naming `type` defines the function that leads from the hash back to the texts.
template <class Format, class File, class Function, std::uint32_t Line, level Level,
          std::uint64_t Keywords, statement_role Role>
struct declared_place {
  using type = hashed_place<combine_hash(
      combine_hash(
          combine_hash(combine_hash(combine_hash(0, Format::hash), File::hash), Function::hash),
          Keywords),
      std::uint64_t{Line} << 16 | static_cast<std::uint64_t>(Level) << 8 |
          static_cast<std::uint64_t>(Role))>;

  friend consteval statement_place place_behind(type /*hash*/) {
    return {Format::get(), File::get(), Function::get(), Line, Level,
            Keywords,      Role,        Format::known};
  }
};

}  // namespace evtrace::inline v1::detail
