#pragma once

#include <sqlite3.h>

#include "support/descriptor.hpp"

namespace evtrace::inline v1::exports {

/// Lets SQLite keep a database in an open file. By itself it opens only paths, and an output has
/// none until it is whole. The database must be used without a journal.
class descriptor_vfs {
 public:
  static constexpr const char* name = "evtrace";

  /// The file must outlive this, and this the database.
  explicit descriptor_vfs(const descriptor& file);
  descriptor_vfs(const descriptor_vfs&) = delete;
  descriptor_vfs& operator=(const descriptor_vfs&) = delete;
  ~descriptor_vfs() { sqlite3_vfs_unregister(&vfs_); }

 private:
  sqlite3_vfs vfs_;
};

}  // namespace evtrace::inline v1::exports
