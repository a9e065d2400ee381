#pragma once

#include <evtrace/detail/statements/format.hpp>

// Which argument each conversion of a format takes. A statement stores one field for each, in the
// format's order, so a reader need not know of positions such as %2$d.
namespace evtrace::inline v1::detail {

inline constexpr std::size_t most_statement_fields = 200;

enum class format_fault : std::uint8_t {
  none,
  unknown_conversion,
  writes_memory,
  mixed_positions,
  too_few_arguments,
  too_many_arguments
};

struct field_plan {
  conversion_kind kind = conversion_kind::end;
  int argument = 0;                    ///< Its index. A %m takes none.
  int precision = conversion::absent;  ///< Of a text: it is not read beyond this.
  int precision_argument = 0;          ///< Where the precision is a star.
};

/// Calls `visit(field_plan, conversion)` for each field. The conversion is that of a star's value.
template <class Visit>
constexpr format_fault for_each_field(const char* format, Visit visit) {
  int in_turn = 0;
  bool by_position = false;
  bool needs_errno = false;
  const auto argument_at = [&](int position) {
    by_position = by_position || position != 0;
    return position != 0 ? position - 1 : in_turn++;
  };
  for (conversion next = next_conversion(format); next.kind != conversion_kind::end;
       next = next_conversion(next.end)) {
    if (next.kind == conversion_kind::writes_memory) return format_fault::writes_memory;
    const bool is_errno = next.kind == conversion_kind::errno_of_call;
    if (next.kind < conversion_kind::integer && !(is_errno && next.has_star())) {
      if (next.kind == conversion_kind::unknown || next.has_star())
        return format_fault::unknown_conversion;
      needs_errno = needs_errno || is_errno;
      continue;
    }
    field_plan field{next.kind};
    if (next.width.value == conversion::star)
      visit(field_plan{conversion_kind::integer, argument_at(next.width.position)}, next);
    if (next.precision.value == conversion::star) {
      field.precision_argument = argument_at(next.precision.position);
      visit(field_plan{conversion_kind::integer, field.precision_argument}, next);
    }
    if (next.kind == conversion_kind::text) field.precision = next.precision.value;
    if (!is_errno) field.argument = argument_at(next.position);
    visit(field, next);
  }
  // Those without a star share the last field.
  if (needs_errno) visit(field_plan{conversion_kind::errno_of_call}, conversion{});
  return by_position && in_turn != 0 ? format_fault::mixed_positions : format_fault::none;
}

consteval std::size_t count_fields(const char* format) {
  std::size_t count = 0;
  for_each_field(format, [&](const field_plan&, const conversion&) { ++count; });
  return count;
}

template <std::size_t Fields>
struct format_plan {
  std::array<field_plan, Fields> fields{};
  format_fault fault = format_fault::none;
};

/// With a fault, no field takes an argument, so that the fault is the only error.
template <std::size_t Fields, std::size_t Arguments>
consteval format_plan<Fields> plan_format(const char* format) {
  format_plan<Fields> plan;
  std::size_t count = 0;
  std::array<bool, Arguments + 1> used{};  // The last stands for those that are missing.
  plan.fault = for_each_field(format, [&](const field_plan& field, const conversion&) {
    plan.fields[count++] = field;
    const auto index = static_cast<std::size_t>(field.argument);
    if (field.kind != conversion_kind::errno_of_call)
      used[index < Arguments ? index : Arguments] = true;
  });
  if (plan.fault == format_fault::none && used[Arguments])
    plan.fault = format_fault::too_few_arguments;
  for (std::size_t i = 0; i < Arguments && plan.fault == format_fault::none; ++i) {
    if (!used[i]) plan.fault = format_fault::too_many_arguments;
  }
  if (plan.fault != format_fault::none) plan.fields.fill({conversion_kind::errno_of_call});
  return plan;
}

}  // namespace evtrace::inline v1::detail
