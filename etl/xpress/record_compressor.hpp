#pragma once

#include "base/text.hpp"

namespace evtrace::inline v1::etl {

/// Writes XPRESS with little searching: each record is compared with the last one of its type, and
/// only longer differences are looked for elsewhere.
/// `records` are whole event records and messages. `to` has room for an eighth more than they take,
/// and 16 bytes. Returns the size of the result.
std::size_t compress_records(byte_view records, std::byte* to);

}  // namespace evtrace::inline v1::etl
