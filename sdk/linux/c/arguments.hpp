#pragma once

#include <cstdarg>
#include <evtrace/detail/statements/arguments.hpp>

// Reads the arguments of a statement or a span in C, as its format says that they were passed.
namespace evtrace::inline v1::detail {

inline constexpr std::size_t most_c_fields = 64;

enum class passed_as : std::uint8_t { integer, wide_integer, real, long_real, pointer };

struct c_field {
  static constexpr std::uint8_t none = UINT8_MAX;

  log_item item;
  std::uint8_t argument;            ///< None for the errno of a %m.
  std::uint8_t precision_argument;  ///< None unless a star bounds its text.
  std::uint16_t name_end;           ///< In the format: where its conversion begins.
  std::uint32_t precision;          ///< Of a text, or UINT32_MAX.
};

struct c_plan {
  /// Without fields, and not usable, if the format has a fault or too many. Only a statement stores
  /// the arguments of its stars.
  c_plan(const char* format, bool of_statement) noexcept;

  [[nodiscard]] std::span<const c_field> used_fields() const noexcept {
    return {fields.data(), field_count};
  }

  bool is_usable = true;
  /// Each argument is one field, in turn, and is a number, a pointer or a whole text of char.
  bool is_plain = true;
  std::uint8_t argument_count = 0;
  std::uint8_t field_count = 0;
  std::array<passed_as, most_c_fields> arguments{};
  std::array<c_field, most_c_fields> fields{};
};

/// The payload of a plain plan, in one pass. Returns its end, or null if that would be beyond
/// `end`.
[[gnu::always_inline]] inline std::byte* put_plain_arguments(const c_plan& plan, va_list arguments,
                                                             std::byte* out,
                                                             const std::byte* end) noexcept {
  for (const c_field& field : plan.used_fields()) {
    if (end - out < 8) [[unlikely]]
      return nullptr;
    if (field.item <= log_item::uint32) {
      out = value_part<int>{va_arg(arguments, int)}.write(out);
    } else if (field.item == log_item::text) {
      const std::string_view text = terminated_text<char>(va_arg(arguments, const char*), SIZE_MAX);
      if (text.size() > static_cast<std::size_t>(end - out) - 2) [[unlikely]]
        return nullptr;
      out = encode<string_form::counted>(text).write(out);
    } else if (field.item == log_item::real) {
      out = value_part<double>{va_arg(arguments, double)}.write(out);
    } else {
      out = value_part<std::uint64_t>{va_arg(arguments, std::uint64_t)}.write(out);
    }
  }
  return out;
}

/// The payload, as wire/payload.hpp has it.
class c_payload {
 public:
  c_payload(const c_plan& plan, va_list arguments) noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  std::byte* write(std::byte* out) const noexcept;

 private:
  union value {
    std::uint64_t integer;
    double real;
    long double long_real;
    const void* pointer;
  };
  struct text {
    const std::byte* data;
    std::size_t size;
  };

  const c_plan& plan_;
  std::size_t size_ = 0;
  int errno_of_call_ = 0;
  // Not initialised: only what the plan names is stored or read.
  std::array<value, most_c_fields> values_;
  std::array<text, most_c_fields> texts_;
};

}  // namespace evtrace::inline v1::detail
