#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/reading/trace_job.hpp"
#include "export/features.hpp"
#include "export/sqlite/query.hpp"

namespace evtrace::inline v1::cli {
namespace {

bool is_a_query(const std::string& argument) {
  const std::string_view text = trim(argument);
  const std::string_view first_word = text.substr(0, text.find_first_of(" \t\r\n"));
  return (equal_ignoring_case(first_word, "select") || equal_ignoring_case(first_word, "with")) &&
         ::access(argument.c_str(), F_OK) != 0;
}

}  // namespace

std::function<int()> sql_command(command_line& line) {
  struct options {
    trace_inputs inputs;
    std::string query;
    bool json = false;
    bool csv = false;
  };
  const auto given = std::make_shared<options>();
  line.value("--query", "TEXT", given->query,
             "One SELECT, in SQLite's SQL. Without it, the tables and their columns are listed");
  line.flag("--json", given->json, "JSON Lines");
  line.flag("--csv", given->csv, "CSV");
  given->inputs.declare(line);
  return [given] {
    using exports::result_form;
    exports::require_built(exports::has_sqlite, "sql", "libsqlite3-dev");
    if (given->json && given->csv) throw usage_error{"sql: give --json or --csv, not both"};
    if (given->query.empty() && std::ranges::any_of(given->inputs.files, is_a_query))
      throw usage_error{"sql: put --query before the query"};
    const result_form form = given->json  ? result_form::json
                             : given->csv ? result_form::csv
                                          : result_form::table;
    return trace_job::run_with_names(given->inputs, [&](trace_job& work) {
      if (given->query.empty()) work.read_all();
      analysis::trace_tables tables{work.reading()};
      if constexpr (exports::has_sqlite)
        given->query.empty() ? exports::list_tables(tables, form, print)
                             : exports::run_query(tables, given->query, form, print);
    });
  };
}

}  // namespace evtrace::inline v1::cli
