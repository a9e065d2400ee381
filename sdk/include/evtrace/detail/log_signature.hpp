#pragma once

#include <cerrno>
#include <evtrace/detail/log_arguments.hpp>
#include <evtrace/detail/write.hpp>

namespace evtrace::inline v1::detail {

/// Describes and writes a statement's arguments. It is shared by all statements with the same plan
/// and types.
template <auto Plan, class... Args>
struct log_signature {
  static_assert(Plan.fault != format_fault::unknown_conversion,
                "evtrace: the format has an unknown conversion; docs/logging.md lists them all");
  static_assert(Plan.fault != format_fault::writes_memory, "evtrace: %n is not supported");
  static_assert(Plan.fault != format_fault::too_few_arguments,
                "evtrace: the format needs more arguments than it is given");
  static_assert(Plan.fault != format_fault::too_many_arguments,
                "evtrace: there are more arguments than the format uses");
  static_assert(sizeof...(Args) <= 80, "evtrace: a log statement takes at most 80 arguments");

  static constexpr void describe(section_builder& out) {
    out.number(std::uint8_t{sizeof...(Args) + (Plan.needs_errno ? 1 : 0)});
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (describe_one<Plan.uses[Index].kind, Args>(out), ...);
    }(std::index_sequence_for<Args...>{});
    if (Plan.needs_errno) out.number(log_item::error_number);
  }

  EVTRACE_DETAIL_INLINE static void write(site* where, std::uint64_t checked,
                                          const Args&... args) noexcept {
    write_each(*where, checked, std::index_sequence_for<Args...>{}, args...);
  }

 private:
  template <conversion_kind Kind, class T>
  static constexpr void describe_one(section_builder& out) {
    out.number(decltype(log_argument<Kind>(std::declval<const T&>(), 0))::item);
    if constexpr (Kind == conversion_kind::enumerator && mapped_enum<T>)
      describe_map<T>(out, boost::describe::describe_enumerators<T>{});
  }

  template <class T>
  EVTRACE_DETAIL_INLINE static std::int64_t as_precision([[maybe_unused]] const T& value) noexcept {
    if constexpr (any_integer<T>) return static_cast<std::int64_t>(value);
    return 0;
  }

  template <std::size_t... Index>
  EVTRACE_DETAIL_INLINE static void write_each(site& where, std::uint64_t checked,
                                               std::index_sequence<Index...> /*indices*/,
                                               const Args&... args) noexcept {
    // Shifted by one, since a '*' precision is the argument before its text.
    [[maybe_unused]] const std::array<std::int64_t, sizeof...(Args) + 1> before{
        0, as_precision(args)...};
    write_fields(
        where, checked,
        log_argument<Plan.uses[Index].kind>(
            args, precision_of<Index> == conversion::star ? before[Index] : precision_of<Index>)
            .field...);
  }

  template <class... Fields>
  EVTRACE_DETAIL_INLINE static void write_fields(site& where, std::uint64_t checked,
                                                 const Fields&... fields) noexcept {
    using encoder = field_encoder<string_form::counted>;
    if constexpr (Plan.needs_errno) {
      field_writer<encoder, Fields..., int>::write(where, checked, fields..., errno);
    } else {
      field_writer<encoder, Fields...>::write(where, checked, fields...);
    }
  }

  template <std::size_t Index>
  static constexpr int precision_of = Plan.uses[Index].precision;
};

}  // namespace evtrace::inline v1::detail
