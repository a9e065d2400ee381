#pragma once

#include <map>

#include "manifest/schema_bytes/schema_bytes.hpp"

// Finds schemas in a binary by their magic number and hash, without running or even parsing it.
namespace evtrace::inline v1::codegen {

/// Every schema in these bytes, repeats included.
std::vector<model::schema_view> find_schemas(byte_view binary);

std::map<std::uint64_t, byte_view> index_by_hash(std::span<const model::schema_view> schemas);

/// The providers of a program, library or object file, each once, sorted by name. Those of a
/// Windows binary that was not built with evtrace come from its resources.
std::vector<model::provider> providers_in(const std::string& path);

/// Throws if the binaries have no provider, or two that share a GUID.
std::string manifest_of_binaries(const std::vector<std::string>& paths,
                                 const std::string& resource_file);

}  // namespace evtrace::inline v1::codegen
