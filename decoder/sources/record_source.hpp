#pragma once

#include "etl/read/record_merger.hpp"

namespace evtrace::inline v1::decode {

struct windows_prescan;

/// Where records come from, in time order.
class record_source {
 public:
  record_source() = default;
  record_source(const record_source&) = delete;
  record_source& operator=(const record_source&) = delete;
  virtual ~record_source() = default;

  /// It is empty when there are none for now.
  virtual etl::record_run next(std::size_t max_records) = 0;

  [[nodiscard]] virtual const etl::trace_clock& clock() const = 0;
  /// How far a live session has seen the wall clock set. Each file states its own.
  [[nodiscard]] virtual std::int64_t clock_step() const { return 0; }

  /// A live session has none.
  [[nodiscard]] virtual std::span<const etl::trace_file> files() const { return {}; }

  /// Before the first record. It may then start so many threads, and leave out the records of other
  /// times that tell nothing about later ones.
  virtual void plan(std::size_t /*helpers*/, const etl::time_window& /*wanted*/) {}

  /// Null unless some records are from Windows. The first call reads them all.
  virtual windows_prescan* prescan() { return nullptr; }

  /// What the source knows to be missing from it.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

}  // namespace evtrace::inline v1::decode
