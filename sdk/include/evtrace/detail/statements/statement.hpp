#pragma once

#include <evtrace/detail/statements/at_once.hpp>
#include <evtrace/detail/statements/schema.hpp>
#include <evtrace/detail/statements/signature.hpp>
#include <evtrace/provider.hpp>

// What a statement's macro calls. Nothing that it calls itself is always_inline, which GCC refuses
// in a function that is compiled for another processor.
namespace evtrace::inline v1::detail {

/// Stands for all statements that filters cannot tell apart. A statement's own site follows from
/// its arguments, which must not be evaluated before it is known to be wanted.
template <class Provider, level Level, std::uint64_t Keywords>
struct statement_gate {
  EVTRACE_DETAIL_HIDDEN static inline constinit site where{
      .provider = &schema_access::of<Provider>(),
      .descriptor = statement_descriptor(Level, Keywords)};

  EVTRACE_DETAIL_HIDDEN EVTRACE_DETAIL_NOINLINE static bool is_wanted() noexcept {
    return is_enabled(where);
  }
};

/// Like printf, a statement may stand in a constexpr function but is never a constant itself. If it
/// were, one in a static's initialiser would be dropped in silence.
EVTRACE_DETAIL_HIDDEN constexpr bool runs_only_at_run_time() noexcept {
  if (std::is_constant_evaluated()) EVTRACE_DETAIL_NO_CONSTANT_EXPRESSION();
  return true;
}

template <class Place>
struct place_of_text {
  static consteval statement_place get() {
    statement_place place = Place::get();
    place.format = "%s";
    return place;
  }
};

template <class Place, class... Parameters>
using signature_at =
    log_signature<plan_format<count_fields(Place::get().format), sizeof...(Parameters)>(
                      Place::get().format),
                  Parameters...>;

template <class Provider, class Place>
EVTRACE_DETAIL_INLINE site& site_of_text() noexcept {
  return statement_site<Provider, place_of_text<Place>,
                        signature_at<place_of_text<Place>, const char*>>;
}

/// `Place::get()` gives its statement_place. One that is not `Compiled` is still checked.
template <class Provider, class Place, bool Compiled, class... Parameters>
struct typed_statement {
  /// `format` is null if it is a constant, so that the binary does not hold it twice.
  EVTRACE_DETAIL_HIDDEN static int write(int /*rank*/, [[maybe_unused]] const char* format,
                                         [[maybe_unused]] Parameters... args) noexcept {
    if constexpr (!Place::get().format_is_constant) {
      static_assert((printf_takes<std::remove_cvref_t<Parameters>> && ...),
                    "evtrace: a format that is not a constant takes only what printf takes");
      if constexpr (Compiled) write_at_once(site_of_text<Provider, Place>(), format, args...);
    } else if constexpr (Compiled) {
      using signature = signature_at<Place, Parameters...>;
      signature::write(statement_site<Provider, Place, signature>, args...);
    } else {
      static_assert(section<signature_at<Place, Parameters...>>::size != 0);
    }
    return 0;
  }
};

template <class Provider, class Place, bool Compiled>
struct statement {
  template <class... Args>
  using typed = typed_statement<Provider, Place, Compiled, parameter<Args>...>;

  // The second of each pair also serves arrays of variable or no length, which cannot be deduced.
#if EVTRACE_DETAIL_SKIPS_DEAD_BRANCHES
  /// Named in a branch that is never taken, to learn the types. Then each argument is passed in
  /// the way that suits it.
  template <class... Args>
    requires need_references<Args...>
  static constexpr typed<Args...>* with_types_of(int /*rank*/, const Args&... /*args*/) noexcept {
    return nullptr;
  }
  template <class... Args>
  static constexpr typed<Args...>* with_types_of(long /*rank*/, Args... /*args*/) noexcept {
    return nullptr;
  }
#else
  // Here all go by reference if one has to.
  template <class... Args>
    requires need_references<Args...>
  EVTRACE_DETAIL_HIDDEN static int write(int /*rank*/, const char* format,
                                         const Args&... args) noexcept {
    return typed<Args...>::write(0, format, args...);
  }
  template <class... Args>
  EVTRACE_DETAIL_HIDDEN static int write(long /*rank*/, const char* format, Args... args) noexcept {
    return typed<Args...>::write(0, format, args...);
  }
#endif
};

template <class Provider, bool Compiled, constant_text Format, constant_text File,
          constant_text Function, std::uint32_t Line, level Level, std::uint64_t Keywords,
          statement_role Role>
using statement_at =
    statement<Provider,
              typename declared_place<hashed_text<Format>, hashed_text<File>, hashed_text<Function>,
                                      Line, Level, Keywords, Role>::type,
              Compiled>;

/// A keyword's name reaches filters through its provider, so that must know it.
template <class Provider, class... Events>
consteval bool are_usable(const keywords& wanted, const provider<Provider, Events...>* /*base*/) {
  keywords declared = Provider::info.keywords;
  ((declared |= Events::info.keywords), ...);
  for (std::uint64_t rest = wanted.mask() & ~declared.mask(); rest != 0; rest &= rest - 1) {
    if (!wanted.name(std::countr_zero(rest)).empty()) return false;
  }
  return !is_reserved(wanted, Provider::info.eventsource_conventions);
}

template <bool Usable, std::uint64_t Mask>
struct statement_keywords {
  static_assert(Usable,
                "evtrace: a statement's keywords are bits that an event could have, and a named "
                "one must be in its provider's info.keywords");
  static constexpr std::uint64_t mask = Mask;
};

}  // namespace evtrace::inline v1::detail
