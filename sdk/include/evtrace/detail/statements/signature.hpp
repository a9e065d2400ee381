#pragma once

#include <cerrno>
#include <evtrace/detail/back_end/field_writer.hpp>
#include <evtrace/detail/statements/arguments.hpp>
#include <evtrace/detail/statements/plan.hpp>

namespace evtrace::inline v1::detail {

/// Describes and writes a statement's arguments. It is shared by all statements with the same plan
/// and parameters.
template <auto Plan, class... Parameters>
struct log_signature {
  static_assert(Plan.fault != format_fault::unknown_conversion,
                "evtrace: the format has an unknown conversion; docs/logging.md lists them all");
  static_assert(Plan.fault != format_fault::writes_memory, "evtrace: %n is not supported");
  static_assert(Plan.fault != format_fault::mixed_positions,
                "evtrace: if one conversion has a position, such as %1$d, all need one");
  static_assert(Plan.fault != format_fault::too_few_arguments,
                "evtrace: the format needs more arguments than it is given");
  static_assert(Plan.fault != format_fault::too_many_arguments,
                "evtrace: there are more arguments than the format uses");
  static_assert(Plan.fields.size() <= most_statement_fields,
                "evtrace: a log statement takes at most 200 arguments");

  static constexpr void describe(section_builder& out) {
    out.number(static_cast<std::uint8_t>(Plan.fields.size()));
    describe_each(out, fields{});
  }

  /// Out of line, so that the caller's compiler draws no conclusion from what is read.
  EVTRACE_DETAIL_HIDDEN EVTRACE_DETAIL_NOINLINE static void write(site& where,
                                                                  Parameters... args) noexcept {
    if (const std::uint64_t checked = where.check()) [[likely]]
      write_each(where, checked, fields{}, {{args}...});
  }

 private:
  using fields = std::make_index_sequence<Plan.fields.size()>;
  using arguments = joined_parts<std::index_sequence_for<Parameters...>, Parameters...>;

  template <std::size_t Index, class Parameter>
  EVTRACE_DETAIL_INLINE static const Parameter& argument_at(
      const indexed_part<Index, Parameter>& argument) noexcept {
    return argument.part;
  }

  template <std::size_t Field>
  EVTRACE_DETAIL_INLINE static decltype(auto) value_of(
      [[maybe_unused]] const arguments& all) noexcept {
    if constexpr (Plan.fields[Field].kind == conversion_kind::errno_of_call) {
      const int number = errno;
      return number;
    } else {
      return argument_at<Plan.fields[Field].argument>(all);
    }
  }

  template <std::size_t Field>
  EVTRACE_DETAIL_INLINE static auto logged_at(const arguments& all) noexcept {
    constexpr field_plan plan = Plan.fields[Field];
    std::int64_t precision = plan.precision;
    if constexpr (plan.precision == conversion::star) {
      precision = static_cast<std::int64_t>(
          log_argument<conversion_kind::integer>(argument_at<plan.precision_argument>(all), 0)
              .field);
    }
    return log_argument<plan.kind>(value_of<Field>(all), precision);
  }

  template <std::size_t Field>
  static constexpr void describe_one(section_builder& out) {
    using type = std::remove_cvref_t<decltype(value_of<Field>(std::declval<arguments>()))>;
    out.number(decltype(logged_at<Field>(std::declval<arguments>()))::item);
    if constexpr (Plan.fields[Field].kind == conversion_kind::enumerator && mapped_enum<type>) {
      describe_map<type, keeps_sign<type> ? 4 : sizeof(type)>(
          out, boost::describe::describe_enumerators<type>{});
    }
  }

  template <std::size_t... Field>
  static constexpr void describe_each([[maybe_unused]] section_builder& out,
                                      std::index_sequence<Field...> /*fields*/) {
    (describe_one<Field>(out), ...);
  }

  template <std::size_t... Field>
  EVTRACE_DETAIL_INLINE static void write_each(site& where, std::uint64_t checked,
                                               std::index_sequence<Field...> /*fields*/,
                                               [[maybe_unused]] const arguments& all) noexcept {
    field_writer<field_encoder<string_form::counted>, decltype(logged_at<Field>(all).field)...>::
        write_inline(where, checked, logged_at<Field>(all).field...);
  }
};

}  // namespace evtrace::inline v1::detail
