#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "etl/read/trace_file.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// OUT/TABLE/host=HOST/day=DAY/SOURCE-ID.parquet, which other exports may fill at the same time.
class hive_folder {
 public:
  /// One file of the export. `day` counts from 1970.
  struct table_part {
    std::string table;
    std::size_t source;
    std::int64_t day;
    std::function<void(const output::output_file&)> write;
  };

  /// Makes the folder. The sources and the inputs must outlive it.
  hive_folder(const std::string& path, std::span<const etl::trace_file> sources,
              const output::input_files& inputs);

  /// The files that the folder has already of the parts' sources, each with its source. `hosts` is
  /// by source.
  using files_with_sources = std::map<std::filesystem::path, std::size_t>;
  [[nodiscard]] files_with_sources earlier_files(std::span<const table_part> parts,
                                                 std::span<const std::string> hosts) const;

  /// Writes the files, and then removes what is left of the earlier ones.
  void publish(std::span<const table_part> parts, std::span<const std::string> hosts,
               files_with_sources earlier) const;

 private:
  std::filesystem::path root_;
  std::span<const etl::trace_file> sources_;
  const output::input_files& inputs_;
  std::vector<std::string> endings_;  ///< Of each source's files.
};

}  // namespace evtrace::inline v1::exports
