#include "export/sqlite/descriptor_vfs.hpp"

#include <fcntl.h>

#include <algorithm>

#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::exports {
namespace {

struct database_file : sqlite3_file {
  const descriptor* file;
};

/// No exception may pass through SQLite.
template <class Work>
int on_file(sqlite3_file* opened, Work work) try {
  return work(*static_cast<database_file*>(opened)->file);
} catch (const error&) {
  return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? SQLITE_FULL : SQLITE_IOERR;
}

int read_pages(sqlite3_file* opened, void* into, int size, sqlite3_int64 offset) {
  return on_file(opened, [&](const descriptor& file) {
    const std::span bytes{static_cast<std::byte*>(into), static_cast<std::size_t>(size)};
    const std::size_t got = read_at(file, static_cast<std::uint64_t>(offset), bytes, "");
    std::ranges::fill(bytes.subspan(got), std::byte{});
    return got == bytes.size() ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
  });
}

int write_pages(sqlite3_file* opened, const void* from, int size, sqlite3_int64 offset) {
  return on_file(opened, [&](const descriptor& file) {
    write_at(file, static_cast<std::uint64_t>(offset),
             {static_cast<const std::byte*>(from), static_cast<std::size_t>(size)}, "");
    // The disk works meanwhile, so the owner's sync has little to wait for.
    constexpr sqlite3_int64 stretch = 16 << 20;
    if (offset % stretch == 0 && offset >= 2 * stretch)
      ::sync_file_range(file.get(), offset - 2 * stretch, stretch, SYNC_FILE_RANGE_WRITE);
    return SQLITE_OK;
  });
}

int cut_file(sqlite3_file* opened, sqlite3_int64 size) {
  return on_file(opened, [&](const descriptor& file) {
    return ::ftruncate(file.get(), size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
  });
}

int measure_file(sqlite3_file* opened, sqlite3_int64* size) {
  return on_file(opened, [&](const descriptor& file) {
    *size = status_of(file, "").st_size;
    return SQLITE_OK;
  });
}

/// Nobody else can open the file, and its owner syncs it.
sqlite3_io_methods make_methods() {
  sqlite3_io_methods methods{};
  methods.iVersion = 1;
  methods.xRead = read_pages;
  methods.xWrite = write_pages;
  methods.xTruncate = cut_file;
  methods.xFileSize = measure_file;
  methods.xClose = [](sqlite3_file*) { return SQLITE_OK; };
  methods.xSync = methods.xLock = methods.xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; };
  methods.xCheckReservedLock = [](sqlite3_file*, int* is_held) {
    *is_held = 0;
    return SQLITE_OK;
  };
  methods.xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; };
  methods.xSectorSize = [](sqlite3_file*) { return 4096; };
  methods.xDeviceCharacteristics = [](sqlite3_file*) { return 0; };
  return methods;
}

int open_database(sqlite3_vfs* vfs, const char* /*path*/, sqlite3_file* opened, int flags,
                  int* granted) {
  static const sqlite3_io_methods methods = make_methods();
  opened->pMethods = nullptr;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
  *static_cast<database_file*>(opened) = {{&methods},
                                          static_cast<const descriptor*>(vfs->pAppData)};
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

}  // namespace

descriptor_vfs::descriptor_vfs(const descriptor& file) : vfs_{*sqlite3_vfs_find(nullptr)} {
  vfs_.zName = name;
  vfs_.szOsFile = sizeof(database_file);
  vfs_.pAppData = const_cast<descriptor*>(&file);
  vfs_.xOpen = open_database;
  vfs_.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) {
    *exists = 0;
    return SQLITE_OK;
  };
  vfs_.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
  sqlite3_vfs_register(&vfs_, 0);
}

}  // namespace evtrace::inline v1::exports
