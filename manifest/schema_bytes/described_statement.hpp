#pragma once

#include "manifest/schema_bytes/schema_bytes.hpp"

// A log statement is a WPP message, and its schema becomes .tmf text. docs/file-format.md gives the
// ways in which that text goes beyond Windows'.
namespace evtrace::inline v1::model {

using detail::statement_message_number;

/// Follows from all of the statement's texts and types, so no other build's format can fit it by
/// mistake.
guid message_id_of(std::uint64_t statement_hash);

/// The hash of the provider's schema.
std::uint64_t provider_hash_of(const schema_view& statement);

/// Throws if the schema makes no sense.
std::string tmf_text_of(const schema_view& statement, byte_view provider_schema);

}  // namespace evtrace::inline v1::model
