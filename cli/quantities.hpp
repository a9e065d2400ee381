#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Numbers in arguments. A mistake throws usage_error, naming `option`.
namespace evtrace::inline v1::cli {

std::uint64_t to_number(std::string_view option, std::string_view text, std::uint64_t most);

/// Each of `texts` may hold several, separated by commas.
std::vector<std::uint64_t> to_numbers(std::string_view option,
                                      const std::vector<std::string>& texts, std::uint64_t most);

/// Bytes, from 4096, 64K, 1.5M or 2GiB.
std::uint64_t to_size(std::string_view option, std::string_view text);

/// From 250ms, 1.5s, 2m or 1h. A bare number is seconds.
std::uint64_t to_nanoseconds(std::string_view option, std::string_view text);
std::uint64_t to_milliseconds(std::string_view option, std::string_view text);

/// A number or a name.
std::uint8_t to_level(std::string_view option, std::string_view text);

}  // namespace evtrace::inline v1::cli
