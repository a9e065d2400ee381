#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/event_info.hpp>

// An event without a declaration has a schema of its own, since its provider's is complete before
// the compiler sees it. That of a span also stands for its Stop, with and without a result.
//
//   head section    u64 provider's hash, u8 event_role, u8 level, name
//   fields section  fields
namespace evtrace::inline v1::detail {

constexpr void describe_undeclared(section_builder& out, const schema_header& provider,
                                   event_role role, level importance, std::string_view name) {
  out.number(std::uint64_t{provider.hash});
  out.number(role);
  out.number(importance);
  out.text(name);
}

/// The events that one schema stands for. All but the last are their own opcodes.
enum class undeclared_kind : std::uint8_t { single, start, stop, stop_with_result };

constexpr std::uint8_t opcode_of(undeclared_kind kind) {
  return static_cast<std::uint8_t>(kind == undeclared_kind::stop_with_result ? undeclared_kind::stop
                                                                             : kind);
}

constexpr std::uint64_t undeclared_key(std::uint64_t schema_hash, undeclared_kind kind) {
  return type_key(schema_hash, undeclared_event_id, static_cast<std::uint8_t>(kind));
}

constexpr site undeclared_site(const schema_header& provider, const schema_header& own,
                               event_role role, level importance, undeclared_kind kind) {
  return {.key = undeclared_key(own.hash, kind),
          .provider = &provider,
          .own_schema = &own,
          .descriptor = {.id = undeclared_event_id,
                         .level = static_cast<std::uint8_t>(importance),
                         .opcode = opcode_of(kind)},
          .role = role};
}

struct stop_sites {
  site plain;
  site with_result;
};

constexpr stop_sites undeclared_stops(const schema_header& provider, const schema_header& own,
                                      level importance) {
  return {undeclared_site(provider, own, event_role::span, importance, undeclared_kind::stop),
          undeclared_site(provider, own, event_role::span, importance,
                          undeclared_kind::stop_with_result)};
}

}  // namespace evtrace::inline v1::detail
