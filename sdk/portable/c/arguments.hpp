#pragma once

#include <cstdarg>
#include <evtrace/detail/statements/arguments.hpp>

// Reads the arguments of a statement or a span in C, as its format says that they were passed.
namespace evtrace::inline v1::detail {

inline constexpr std::size_t most_c_fields = 64;

using stored_long_real = decltype(log_real(0.0L));
inline constexpr log_item wide_text_item =
    sizeof(wchar_t) == 2 ? log_item::utf16_text : log_item::wide_text;

constexpr std::size_t stored_size(log_item item) {
  if (item == stored_long_real::item) return sizeof(stored_long_real::field);
  return item == log_item::int32 || item == log_item::uint32 || item == log_item::error_number ? 4
                                                                                               : 8;
}

constexpr bool is_text(log_item item) { return item == log_item::text || item == wide_text_item; }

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
EVTRACE_DETAIL_ALWAYS_INLINE inline std::byte* put_plain_arguments(const c_plan& plan,
                                                                   va_list arguments,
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

  template <class List>
  void give(List& list) const noexcept {
    const text* next_text = texts_.data();
    for (const c_field& field : plan_.used_fields()) {
      if (!is_text(field.item)) {
        list.refer(event_data{byte_span{number_of(field), stored_size(field.item)}});
        continue;
      }
      give_temporary(list,
                     encode<string_form::counted>(byte_span{next_text->data, next_text->size}));
      ++next_text;
    }
  }

 private:
  [[nodiscard]] const std::byte* number_of(const c_field& field) const noexcept {
    return field.argument == c_field::none
               ? reinterpret_cast<const std::byte*>(&errno_of_call_)
               : reinterpret_cast<const std::byte*>(&values_[field.argument]);
  }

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
