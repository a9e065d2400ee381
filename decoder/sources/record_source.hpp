#pragma once

#include "etl/read/record_merger.hpp"

namespace evtrace::inline v1::decode {

struct windows_survey;

/// Where records come from, in time order.
class record_source {
 public:
  record_source() = default;
  record_source(const record_source&) = delete;
  record_source& operator=(const record_source&) = delete;
  virtual ~record_source() = default;

  /// Null when there is none for now. The record is valid until the next call.
  virtual const etl::located_record* next() = 0;

  /// False if more may come after next() has given null.
  [[nodiscard]] virtual bool is_complete() const = 0;

  /// The files in which a manifest may stand behind the events that need it.
  [[nodiscard]] virtual std::vector<const etl::trace_file*> files_out_of_order() const {
    return {};
  }

  /// Null unless some records are from Windows. The first call reads them all.
  virtual windows_survey* survey() { return nullptr; }

  /// What the source knows to be missing from it.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

}  // namespace evtrace::inline v1::decode
