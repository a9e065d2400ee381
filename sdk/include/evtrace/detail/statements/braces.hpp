#pragma once

#include <cstdint>
#include <evtrace/detail/ascii.hpp>
#include <string_view>

// The grammar of std::format, for the compiler to check and the reader to apply.
namespace evtrace::inline v1::detail {

enum class brace_fault : std::uint8_t {
  none,
  unmatched_brace,
  malformed,
  mixed_numbering,
  too_few_arguments,
  no_braces,
  size_is_no_integer,
  wrong_type
};

/// {argument:fill align sign # 0 width .precision L type}
struct replacement {
  static constexpr int absent = -1;

  /// A width or a precision.
  struct size {
    int value = absent;
    int argument = absent;

    [[nodiscard]] constexpr bool is_given() const { return value != absent || argument != absent; }
  };

  int argument = 0;
  std::string_view fill{};
  char align = '\0';
  char sign = '\0';
  bool alternate = false;
  bool zeros = false;
  size width{};
  size precision{};
  bool localized = false;
  char type = '\0';
};

class brace_scanner {
 public:
  constexpr explicit brace_scanner(std::string_view format) : rest_{format} {}

  /// Calls `literal(char)` and `replace(replacement)`, up to the first fault.
  template <class Literal, class Replace>
  constexpr brace_fault scan(Literal literal, Replace replace) {
    while (!rest_.empty()) {
      const char c = rest_[0];
      rest_.remove_prefix(1);
      if ((c != '{' && c != '}') || take(c)) {
        literal(c);
        continue;
      }
      if (c == '}') return brace_fault::unmatched_brace;
      replacement next{.argument = take_argument()};
      if (take(':')) take_specification(next);
      if (rest_.empty()) return brace_fault::unmatched_brace;
      if (malformed_ || !take('}')) return brace_fault::malformed;
      if (by_number_ && in_turn_ != 0) return brace_fault::mixed_numbering;
      replace(next);
    }
    return brace_fault::none;
  }

 private:
  [[nodiscard]] constexpr char peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }

  constexpr bool take(char wanted) {
    if (rest_.empty() || rest_[0] != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  constexpr char take_one_of(std::string_view wanted) {
    for (const char c : wanted) {
      if (take(c)) return c;
    }
    return '\0';
  }

  constexpr int take_number() {
    int number = 0;
    for (; is_digit(peek()); rest_.remove_prefix(1))
      number = number < 100'000 ? number * 10 + (peek() - '0') : number;
    return number;
  }

  constexpr int take_argument() {
    if (!is_digit(peek())) return in_turn_++;
    by_number_ = true;
    return take('0') ? 0 : take_number();
  }

  constexpr replacement::size take_size() {
    if (!take('{')) return {.value = is_digit(peek()) ? take_number() : replacement::absent};
    const int argument = take_argument();
    malformed_ = !take('}') || malformed_;
    return {.argument = argument};
  }

  constexpr void take_specification(replacement& into) {
    std::size_t fill = 1;
    while (fill < 4 && (static_cast<unsigned char>(peek(fill)) & 0xC0) == 0x80) ++fill;
    if (const char after = peek(fill);
        peek() != '{' && peek() != '}' && (after == '<' || after == '>' || after == '^')) {
      into.fill = rest_.substr(0, fill);
      rest_.remove_prefix(fill);
    }
    into.align = take_one_of("<>^");
    into.sign = take_one_of("+- ");
    into.alternate = take('#');
    into.zeros = take('0');
    if (peek() != '0') into.width = take_size();
    if (take('.')) {
      into.precision = take_size();
      malformed_ = malformed_ || !into.precision.is_given();
    }
    into.localized = take('L');
    into.type = take_one_of("aAbBcdeEfFgGopPsxX?");
  }

  std::string_view rest_;
  int in_turn_ = 0;
  bool by_number_ = false;
  bool malformed_ = false;
};

}  // namespace evtrace::inline v1::detail
