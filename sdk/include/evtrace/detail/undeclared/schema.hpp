#pragma once

#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/event_info.hpp>

// An event without a declaration has a schema of its own, since its provider's is complete before
// the compiler sees it. That of a span also stands for its Stop.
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

constexpr std::uint64_t undeclared_key(std::uint64_t schema_hash, std::uint8_t code) {
  return type_key(schema_hash, undeclared_event_id, code);
}

constexpr site undeclared_site(const schema_header& provider, const schema_header& own,
                               event_role role, level importance, std::uint8_t code) {
  return {.key = undeclared_key(own.hash, code),
          .provider = &provider,
          .own_schema = &own,
          .descriptor = {.id = undeclared_event_id,
                         .level = static_cast<std::uint8_t>(importance),
                         .opcode = code},
          .role = role};
}

}  // namespace evtrace::inline v1::detail
