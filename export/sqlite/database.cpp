#include "export/sqlite/database.hpp"

#include <sqlite3.h>

#include "decoder/text/text_buffer.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::column_type;

[[noreturn]] void fail_in(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  const bool is_of_file = code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  throw sql_error{
      fmt::format("SQL: {}{}", sqlite3_errmsg(database),
                  is_of_file && std::string_view{sqlite3_db_filename(database, "main")}.empty()
                      ? "; large tables go to a temporary file, so set TMPDIR to a folder with room"
                      : "")};
}

/// A column with a type would round a number beyond 2^63, which is therefore stored as text.
std::string_view declared_type(column_type type) {
  switch (type) {
    case column_type::integer:
    case column_type::boolean: return " INTEGER";
    case column_type::real: return " REAL";
    case column_type::text:
    case column_type::json: return " TEXT";
    default: return "";
  }
}

/// SQLite takes a null pointer for NULL.
const char* start_of(std::string_view text) { return text.empty() ? "" : text.data(); }

int bind_value(sqlite3_stmt* statement, int place, const analysis::cell& value) {
  if (const auto* const text = std::get_if<std::string_view>(&value))
    return sqlite3_bind_text64(statement, place, start_of(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  if (const auto* const number = std::get_if<std::int64_t>(&value))
    return sqlite3_bind_int64(statement, place, *number);
  const auto* const real = std::get_if<double>(&value);
  return real != nullptr ? sqlite3_bind_double(statement, place, *real)
                         : sqlite3_bind_null(statement, place);
}

}  // namespace

std::string sql_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string definition_of(const analysis::table& table) {
  std::string columns;
  for (const analysis::column& next : table.columns)
    columns += fmt::format("{}{}{}", columns.empty() ? "" : ",", sql_name(next.name),
                           declared_type(next.type));
  return fmt::format("CREATE TABLE {} ({})", sql_name(table.name), columns);
}

analysis::cell storable_cell(const analysis::cell& value, std::string& room) {
  if (const auto* const text = std::get_if<std::string_view>(&value);
      text != nullptr && !is_utf8(*text))
    return room = as_utf8(*text);
  const auto* const large = std::get_if<std::uint64_t>(&value);
  if (large == nullptr) return value;
  return *large <= INT64_MAX ? static_cast<std::int64_t>(*large)
                             : analysis::cell{room = std::to_string(*large)};
}

void give_result(sqlite3_context* call, const analysis::cell& value) {
  std::string room;
  const analysis::cell stored = storable_cell(value, room);
  if (const auto* const number = std::get_if<std::int64_t>(&stored))
    sqlite3_result_int64(call, *number);
  if (const auto* const real = std::get_if<double>(&stored)) sqlite3_result_double(call, *real);
  if (const auto* const text = std::get_if<std::string_view>(&stored))
    sqlite3_result_text64(call, start_of(*text), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

sql_statement::sql_statement(sqlite3_stmt* handle) : handle_{handle, sqlite3_finalize} {}

bool sql_statement::step() {
  const int outcome = sqlite3_step(handle_.get());
  if (outcome != SQLITE_ROW && outcome != SQLITE_DONE) fail_in(sqlite3_db_handle(handle_.get()));
  return outcome == SQLITE_ROW;
}

void sql_statement::run(std::span<const analysis::cell> values) {
  for (int place = 0; const analysis::cell& next : values) {
    if (bind_value(handle_.get(), ++place, next) != SQLITE_OK)
      fail_in(sqlite3_db_handle(handle_.get()));
  }
  step();
  sqlite3_reset(handle_.get());
}

bool sql_statement::only_reads() const { return sqlite3_stmt_readonly(handle_.get()) != 0; }

std::vector<std::string> sql_statement::column_names() const {
  std::vector<std::string> names(static_cast<std::size_t>(sqlite3_column_count(handle_.get())));
  for (std::size_t i = 0; i < names.size(); ++i)
    names[i] = sqlite3_column_name(handle_.get(), static_cast<int>(i));
  return names;
}

analysis::cell sql_statement::value(std::size_t column) {
  sqlite3_stmt* const row = handle_.get();
  const auto at = static_cast<int>(column);
  const int type = sqlite3_column_type(row, at);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(row, at)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(row, at);
  const auto* const start = static_cast<const std::byte*>(sqlite3_column_blob(row, at));
  const byte_view bytes{start, static_cast<std::size_t>(sqlite3_column_bytes(row, at))};
  if (type == SQLITE_TEXT) return as_text(bytes);
  return blobs_[column] = decode::text_buffer{}.hex_bytes(bytes).view();
}

sql_database::sql_database(const char* vfs, int page_size) : handle_{nullptr, sqlite3_close_v2} {
  // Its statistics take a lock for each allocation. This does nothing once SQLite is in use.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* opened = nullptr;
  const int outcome =
      sqlite3_open_v2(vfs != nullptr ? "/export" : "", &opened,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, vfs);
  handle_.reset(opened);
  if (outcome != SQLITE_OK) fail_in(opened);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
  // Or a misspelt "column" would be taken for a string.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  add_percentiles(opened);
  const auto note_read = [](void* read, int action, const char* table, const char* column,
                            const char* /*database*/, const char* /*view*/) noexcept {
    if (action == SQLITE_READ && table != nullptr && column != nullptr)
      static_cast<column_names*>(read)->emplace(table, column);
    return SQLITE_OK;
  };
  sqlite3_set_authorizer(opened, note_read, read_.get());
  require(fmt::format("PRAGMA page_size = {}", page_size)).step();
  // The last is for create(), and lets a provider's name begin with sqlite_.
  // An export is only appended to, so it gains nothing from a large cache.
  for (const char* setting :
       {"journal_mode = OFF", vfs != nullptr ? "cache_size = -2048" : "cache_size = -65536",
        "writable_schema = ON"})
    require(std::string{"PRAGMA "} + setting).step();
  require("BEGIN").step();
}

std::optional<sql_statement> sql_database::prepare(std::string_view& text, std::string& refusal) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  refusal.clear();
  if (sqlite3_prepare_v2(handle_.get(), text.data(), static_cast<int>(text.size()), &prepared,
                         &rest) != SQLITE_OK) {
    refusal = sqlite3_errmsg(handle_.get());
    return std::nullopt;
  }
  text.remove_prefix(static_cast<std::size_t>(rest - text.data()));
  return prepared != nullptr ? std::optional{sql_statement{prepared}} : std::nullopt;
}

sql_statement sql_database::require(const std::string& text) {
  std::string_view rest = text;
  std::string refusal;
  std::optional<sql_statement> prepared = prepare(rest, refusal);
  if (!prepared) fail("SQL: {}", refusal);
  return std::move(*prepared);
}

void sql_database::commit() { require("COMMIT").step(); }

void sql_database::create(std::span<const analysis::table* const> tables) {
  // SQLite goes through all its tables for each new one, so its list stays empty until the end.
  const auto read_list_anew = [this] {
    for (const char* mode : {"RESET", "ON"})
      require(std::string{"PRAGMA writable_schema = "} + mode).step();
  };
  std::vector<std::tuple<std::string, std::int64_t, std::string>> entries;
  for (const analysis::table* const wanted : tables) {
    require(definition_of(*wanted)).step();
    for (sql_statement listed = require("SELECT name, rootpage, sql FROM sqlite_master");
         listed.step();) {
      entries.emplace_back(std::get<std::string_view>(listed.value(0)),
                           std::get<std::int64_t>(listed.value(1)),
                           std::get<std::string_view>(listed.value(2)));
    }
    require("DELETE FROM sqlite_master").step();
    read_list_anew();
  }
  sql_statement list = require("INSERT INTO sqlite_master VALUES ('table', ?1, ?1, ?2, ?3)");
  for (const auto& [name, page, sql] : entries)
    list.run(std::array<analysis::cell, 3>{name, page, sql});
  read_list_anew();
}

}  // namespace evtrace::inline v1::exports
