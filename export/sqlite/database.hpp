#pragma once

#include <evtrace/error.hpp>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "analysis/tables/table.hpp"

struct sqlite3;
struct sqlite3_context;
struct sqlite3_stmt;

// SQLite, with owners for its handles and errors that throw.
namespace evtrace::inline v1::exports {

/// SQLite's words name no file.
struct sql_error : error {
  using error::error;
};

class sql_statement {
 public:
  explicit sql_statement(sqlite3_stmt* handle);

  /// False after the last row.
  bool step();
  /// Runs one that gives no rows, with these storable values for its parameters. It can then be run
  /// again.
  void run(std::span<const analysis::cell> values);

  [[nodiscard]] bool only_reads() const;
  [[nodiscard]] std::vector<std::string> column_names() const;
  /// It lasts until the next step. A blob is given in hexadecimal.
  [[nodiscard]] analysis::cell value(std::size_t column);

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  std::map<std::size_t, std::string> blobs_;  ///< By column.
};

/// One that can attach no other.
class sql_database {
 public:
  /// It is in the file of this VFS. Without one it is temporary, and goes to $TMPDIR when it
  /// outgrows the cache.
  explicit sql_database(const char* vfs = nullptr, int page_size = 4096);

  /// The first statement of `text`, which it takes off. Empty if there is none, or if SQLite
  /// refuses it: then `refusal` says why.
  std::optional<sql_statement> prepare(std::string_view& text, std::string& refusal);

  /// Takes no longer for each table when there are many.
  void create(std::span<const analysis::table* const> tables);

  /// Throws if SQLite refuses it.
  sql_statement require(const std::string& text);

  /// Whether a statement that has been prepared reads it. SQLite does not tell of the columns
  /// that USING or NATURAL joins.
  [[nodiscard]] bool is_read(const analysis::table& owner, const analysis::column& column) const {
    return read_->contains({owner.name, column.name});
  }

  void commit();

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }

 private:
  using column_names = std::set<std::pair<std::string, std::string>>;

  std::unique_ptr<column_names> read_ = std::make_unique<column_names>();
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// In double quotes.
std::string sql_name(std::string_view name);

/// The statement that creates it.
std::string definition_of(const analysis::table& table);

/// The value as SQLite can hold it: text is UTF-8, and a number beyond 2^63 is text. A text that
/// has to be made goes into `room`.
analysis::cell storable_cell(const analysis::cell& value, std::string& room);

/// Makes it the result of a function or of a virtual table's column.
void give_result(sqlite3_context* call, const analysis::cell& value);

/// Adds percentile(x, p) and median(x).
void add_percentiles(sqlite3* database);

}  // namespace evtrace::inline v1::exports
