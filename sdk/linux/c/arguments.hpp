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
  /// Without fields, and not usable, if the format has a fault or too many.
  explicit c_plan(const char* format) noexcept;

  [[nodiscard]] std::span<const c_field> used_fields() const noexcept {
    return {fields.data(), field_count};
  }

  bool is_usable = true;
  std::uint8_t argument_count = 0;
  std::uint8_t field_count = 0;
  std::array<passed_as, most_c_fields> arguments{};
  std::array<c_field, most_c_fields> fields{};
};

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
