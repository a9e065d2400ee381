#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/detail/statements/place.hpp>

// A statement's texts exist only while compiling, and in its schema. No symbol or other constant
// holds them, so blanking the schema takes them out of the binary.
//
//   place section      u64 provider's hash, u64 keywords, u32 line, u8 level, u8 statement_role;
//                      the format, file and function, each with a zero after it
//   arguments section  u8 count, count * (u8 log_item, [map]); or as braced.hpp has it
namespace evtrace::inline v1::detail {

template <std::size_t Size>
struct EVTRACE_DETAIL_PACKED statement_bytes {
  schema_header header;
  char body[Size];  // NOLINT(modernize-avoid-c-arrays): the cheapest for the compiler
};

consteval std::size_t place_size(const statement_place& place) {
  return 25 + EVTRACE_DETAIL_STRLEN(place.format) + EVTRACE_DETAIL_STRLEN(place.file) +
         EVTRACE_DETAIL_STRLEN(place.function);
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

template <class Provider, class Place, class Signature>
EVTRACE_DETAIL_HIDDEN inline constexpr auto statement_schema =
    make_statement_schema<Signature, place_size(Place::get())>(Place::get(),
                                                               schema_access::of<Provider>().hash);

consteval event_descriptor statement_descriptor(level importance, std::uint64_t keywords) {
  return {.id = statement_message_number,
          .level = static_cast<std::uint8_t>(importance),
          .keywords = keywords};
}

template <class Provider, class Place, class Signature>
EVTRACE_DETAIL_HIDDEN inline constinit site statement_site{
    .key = type_key(statement_schema<Provider, Place, Signature>.header.hash, 0, 0),
    .provider = &schema_access::of<Provider>(),
    .own_schema = &statement_schema<Provider, Place, Signature>.header,
    .descriptor = statement_descriptor(Place::get().level, Place::get().keywords)};

}  // namespace evtrace::inline v1::detail
