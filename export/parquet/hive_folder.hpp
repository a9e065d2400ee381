#pragma once

#include <filesystem>
#include <set>
#include <span>

#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::exports {

/// OUT/TABLE/host=HOST/day=DAY/SOURCE-ID.parquet, which other exports may fill at the same time.
/// Files are made in a hidden folder of this export's own, and moved when all are whole.
class hive_folder {
 public:
  /// The files must outlive it. Removes what a killed export of the same first file left.
  hive_folder(const std::string& path, std::span<const etl::trace_file> sources);
  hive_folder(const hive_folder&) = delete;
  hive_folder& operator=(const hive_folder&) = delete;
  ~hive_folder();

  /// Where to write that file for now. `day` counts from 1970.
  std::string stage(const std::string& table, std::size_t source, std::int64_t day);

  /// The files that the folder has already, of the sources that have staged any. `hosts` is by
  /// source.
  [[nodiscard]] std::set<std::filesystem::path> earlier_files(
      std::span<const std::string> hosts) const;

  /// Moves the files to their places, and then removes what is left of the earlier ones.
  void publish(std::span<const std::string> hosts, std::set<std::filesystem::path> earlier) const;

 private:
  struct staged_file {
    std::string table;
    std::size_t source;
    std::int64_t day;
  };

  std::filesystem::path root_;
  std::span<const etl::trace_file> sources_;
  std::vector<std::string> endings_;  ///< Of each source's files.
  std::filesystem::path hidden_;
  descriptor lock_;
  std::vector<staged_file> staged_;  ///< Each is named by its index.
};

}  // namespace evtrace::inline v1::exports
