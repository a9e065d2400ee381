#pragma once

#include <evtrace/detail/log_signature.hpp>
#include <evtrace/provider.hpp>

// A statement's texts exist only while compiling, and in its schema. No symbol or other constant
// holds them, so blanking the schema takes them out of the binary.
//
//   place section      u64 provider's hash, u64 keywords, u32 line, u8 level, u8 statement_role;
//                      the format, file and function, each with a zero after it
//   arguments section  u8 count, count * (u8 log_item, [map])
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
};

/// Carries __func__ into a local class, where it would name that class's own function.
template <std::size_t Size>
struct function_name {
  consteval function_name(const char (&name)[Size]) {  // NOLINT(modernize-avoid-c-arrays)
    for (std::size_t i = 0; i < Size; ++i) text[i] = name[i];
  }
  char text[Size]{};  // NOLINT(modernize-avoid-c-arrays): the cheapest for the compiler
};

template <function_name Name>
struct enclosing_function {
  static consteval const char* text() { return Name.text; }
};

template <std::size_t Size>
struct [[gnu::packed]] statement_bytes {
  schema_header header;
  char body[Size];  // NOLINT(modernize-avoid-c-arrays): the cheapest for the compiler
};

consteval std::size_t place_size(const statement_place& place) {
  return 25 + __builtin_strlen(place.format) + __builtin_strlen(place.file) +
         __builtin_strlen(place.function);
}

/// Fills and hashes in one pass, which matters in a file of a thousand statements.
consteval std::uint64_t fill_place(char* out, const statement_place& place,
                                   std::uint64_t provider_hash) {
  section_builder numbers{out};
  numbers.number(static_cast<std::uint32_t>(place_size(place)));
  numbers.number(provider_hash);
  numbers.number(place.keywords);
  numbers.number(place.line);
  numbers.number(place.level);
  numbers.number(place.role);
  std::uint64_t hash = hash_bytes(out + 4, numbers.size() - 4);
  out += numbers.size();
  for (const char* text : {place.format, place.file, place.function}) {
    do {
      hash = (hash ^ static_cast<unsigned char>(*out++ = *text)) * hash_prime;
    } while (*text++ != '\0');
  }
  return hash;
}

template <class Signature, std::size_t PlaceSize>
consteval auto make_statement_schema(const statement_place& place, std::uint64_t provider_hash) {
  using arguments = section<Signature>;
  statement_bytes<4 + PlaceSize + arguments::size> result{};
  const std::uint64_t hash =
      combine_hash(combine_hash(0, fill_place(result.body, place, provider_hash)), arguments::hash);
  result.header = {schema_magic, schema_version, schema_kind::statement, sizeof result, hash};
  char* out = result.body + 4 + PlaceSize;
  for (const char byte : arguments::bytes) *out++ = byte;
  return result;
}

template <class... Args>
struct argument_types {};

/// Only ever named, in decltype.
template <class... Args>
argument_types<Args...> types_of(const char* format, const Args&... args);

template <class Provider, class Place, class Signature>
EVTRACE_DETAIL_HIDDEN inline constexpr auto statement_schema =
    make_statement_schema<Signature, place_size(Place::get())>(Place::get(),
                                                               schema_access::of<Provider>().hash);

template <class Provider, class Place, class Signature>
EVTRACE_DETAIL_HIDDEN inline constinit site statement_site{
    .key = type_key(statement_schema<Provider, Place, Signature>.header.hash, 0, 0),
    .provider = &schema_access::of<Provider>(),
    .statement = &statement_schema<Provider, Place, Signature>.header,
    .keywords = Place::get().keywords,
    .id = statement_message_number,
    .level = Place::get().level};

/// Out of line: a second branch at each statement makes a file of them a quarter slower to compile.
EVTRACE_DETAIL_HIDDEN [[gnu::noinline]] inline std::uint64_t if_still_wanted(
    site& where, std::uint64_t checked) noexcept {
  return checked <= UINT32_MAX || refresh(where, purpose::ask) != 0 ? checked : 0;
}

/// As site::check(), but also 0 if an out-of-date verdict turns out that way, or there is no site.
EVTRACE_DETAIL_INLINE std::uint64_t check_statement(site* where) noexcept {
  const std::uint64_t checked = where != nullptr ? where->check() : 0;
  if (checked == 0) [[likely]]
    return 0;
  return if_still_wanted(*where, checked);
}

/// `Place::get()` gives its statement_place. One that is not `Compiled` is still checked.
template <class Provider, class Place, bool Compiled, class Arguments>
struct statement;

template <class Provider, class Place, class... Args>
struct statement<Provider, Place, true, argument_types<Args...>> {
  using signature = log_signature<plan_format<sizeof...(Args)>(Place::get().format), Args...>;
  static constexpr bool compiled = true;
  static constexpr site* where = &statement_site<Provider, Place, signature>;
};

template <class Provider, class Place, class... Args>
struct statement<Provider, Place, false, argument_types<Args...>> {
  using signature = log_signature<plan_format<sizeof...(Args)>(Place::get().format), Args...>;
  static_assert(section<signature>::size != 0);
  static constexpr bool compiled = false;
  static constexpr site* where = nullptr;
};

/// A keyword's name reaches filters through its provider, so that must know it.
template <class Provider, class... Events>
consteval bool are_usable(const keywords& wanted, const provider<Provider, Events...>* /*base*/) {
  const keywords declared = all_keywords(
      Provider::info.keywords, std::array<const event_info*, sizeof...(Events)>{&Events::info...});
  for (std::uint64_t rest = wanted.mask() & ~declared.mask(); rest != 0; rest &= rest - 1) {
    if (!wanted.name(std::countr_zero(rest)).empty()) return false;
  }
  return !is_reserved(wanted, Provider::info.eventsource_conventions);
}

}  // namespace evtrace::inline v1::detail
