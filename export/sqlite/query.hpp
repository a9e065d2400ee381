#pragma once

#include "analysis/tables/trace_tables.hpp"
#include "decoder/text/text_stream.hpp"
#include "export/sqlite/result_printer.hpp"

namespace evtrace::inline v1::exports {

using decode::text_sink;

/// Runs one statement that only reads, and makes no cell that it does not name. Throws,
/// with the nearest right names, if it is wrong.
void run_query(analysis::trace_tables& tables, std::string_view query, result_form form,
               const text_sink& print);

void list_tables(analysis::trace_tables& tables, result_form form, const text_sink& print);

}  // namespace evtrace::inline v1::exports
