#pragma once

#include "manifest/schema_bytes/schema_bytes.hpp"

// A log statement's schema bytes. In a trace it is a WPP message.
namespace evtrace::inline v1::model {

using detail::statement_message_number;

/// Follows from all of the statement's texts and types, so no other build's format can fit it by
/// mistake.
guid message_id_of(std::uint64_t statement_hash);

/// The hash of the provider's schema. An undeclared event has it in the same place.
std::uint64_t provider_hash_of(const schema_view& statement);

/// Its provider, with this one event. Throws if the schema makes no sense.
provider statement_of(const schema_view& schema, byte_view provider_schema);

}  // namespace evtrace::inline v1::model
