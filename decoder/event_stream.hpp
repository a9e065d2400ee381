#pragma once

#include "decoder/events/schema_gaps.hpp"
#include "decoder/sources/record_source.hpp"
#include "decoder/state/learner.hpp"
#include "decoder/symbols/symbolizer.hpp"

namespace evtrace::inline v1::decode {

/// Takes each record of a source through the stages: learn, decode, add symbols.
class event_stream {
 public:
  /// Throws if a source of schemas or symbols cannot be read. `records` must outlive it.
  event_stream(record_source& records, const schema_sources& schemas, const diagnostics& tell);

  /// Valid until the next call. Null when the source has no more; if that is complete, the closing
  /// warnings have then been given.
  const decoded_event* next();

  /// The stages of next(), for a caller that runs them on several threads. Only add_symbols() may
  /// run beside itself. The record's bytes last until the next one is learned.
  bool learn_next(learned_record& into);
  void add_symbols(decoded_event& event) { symbols_.add_symbols(event); }
  void count_gaps(const decoded_event& event) { gaps_.add(event); }
  void give_closing_warnings() const;

  [[nodiscard]] const manifest_store& manifests() const { return learner_.manifests(); }

 private:
  void read_ahead_for_manifests();

  record_source& records_;
  diagnostics tell_;
  std::vector<const etl::trace_file*> not_read_ahead_;
  symbolizer symbols_;
  learner learner_;
  schema_gaps gaps_;
  learned_record record_;
  decoded_event event_;
  bool finished_ = false;
};

}  // namespace evtrace::inline v1::decode
