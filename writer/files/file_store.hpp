#pragma once

#include <memory>
#include <vector>

#include "etl/write/sector_file.hpp"

namespace evtrace::inline v1::collect {

/// All that a session does to its files. Another process may be doing it in the session's stead.
class file_store {
 public:
  file_store() = default;
  file_store(const file_store&) = delete;
  file_store& operator=(const file_store&) = delete;
  virtual ~file_store() = default;

  virtual std::unique_ptr<etl::sector_file> open(const std::string& path,
                                                 const etl::open_request& request) = 0;
  /// Of the files that exist in the path's series, from the lowest.
  virtual std::vector<std::uint32_t> numbers(const std::string& path) = 0;
  /// Quietly does nothing if it cannot.
  virtual void remove(const std::string& path) = 0;
  /// Within one folder.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// The one that the file will be in, unless that exists.
  virtual void make_folder_for(const std::string& path) = 0;
  /// Whether it is a trace with events that was never closed, or tells of a crash or a recovery.
  virtual bool tells_of_crash(const std::string& path) = 0;
};

/// The files as this process sees them.
file_store& own_files();

}  // namespace evtrace::inline v1::collect
