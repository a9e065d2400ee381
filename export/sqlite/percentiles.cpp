#include <sqlite3.h>

#include <algorithm>
#include <cmath>

#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {
namespace {

struct gathered_numbers {
  std::vector<double> values;
  double percent = 50;
};

gathered_numbers** place_of_numbers(sqlite3_context* call, bool create) {
  return static_cast<gathered_numbers**>(
      sqlite3_aggregate_context(call, create ? sizeof(void*) : 0));
}

bool holds_number(sqlite3_value* value) {
  const int type = sqlite3_value_numeric_type(value);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

void gather_number(sqlite3_context* call, int count, sqlite3_value** arguments) try {
  const double percent = count == 1 ? 50 : sqlite3_value_double(arguments[1]);
  if (count == 2 && (!holds_number(arguments[1]) || percent < 0 || percent > 100))
    return sqlite3_result_error(call, "percentile(x, p) needs a p from 0 to 100", -1);
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  if (!holds_number(arguments[0]))
    return sqlite3_result_error(call, "percentile and median take only numbers", -1);
  gathered_numbers** const place = place_of_numbers(call, true);
  if (place == nullptr) return sqlite3_result_error_nomem(call);
  if (*place == nullptr) *place = new gathered_numbers{{}, percent};
  (*place)->values.push_back(sqlite3_value_double(arguments[0]));
} catch (const std::bad_alloc&) {
  sqlite3_result_error_nomem(call);
}

/// Between the two nearest values, as SQLite's own extension has it.
void give_percentile(sqlite3_context* call) {
  gathered_numbers** const place = place_of_numbers(call, false);
  const std::unique_ptr<gathered_numbers> numbers{place != nullptr ? *place : nullptr};
  if (!numbers || numbers->values.empty()) return;
  std::vector<double>& values = numbers->values;
  const double rank = numbers->percent * static_cast<double>(values.size() - 1) / 100;
  const auto lower = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, lower);
  const double fraction = rank - std::floor(rank);
  sqlite3_result_double(
      call, fraction == 0 || lower + 1 == values.end()
                ? *lower
                : std::lerp(*lower, *std::min_element(lower + 1, values.end()), fraction));
}

}  // namespace

void add_percentiles(sqlite3* database) {
  for (const auto& [name, count] : {std::pair{"median", 1}, {"percentile", 2}}) {
    sqlite3_create_function(database, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                            nullptr, gather_number, give_percentile);
  }
}

}  // namespace evtrace::inline v1::exports
