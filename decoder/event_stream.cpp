#include "decoder/event_stream.hpp"

#include <utility>

namespace evtrace::inline v1::decode {

event_stream::event_stream(record_source& records, const schema_sources& schemas,
                           const diagnostics& tell)
    : records_{records},
      tell_{tell},
      not_read_ahead_{records.files_out_of_order()},
      symbols_{schemas.symbols, tell},
      learner_{schemas, tell, records.survey()} {}

bool event_stream::learn_next(learned_record& into) {
  while (const etl::located_record* const record = records_.next()) {
    if (!not_read_ahead_.empty() && learner_.lacks_manifest(*record)) [[unlikely]]
      read_ahead_for_manifests();
    // A repeat is learned too, since the later records of its own file may depend on it.
    learner_.learn(*record, into);
    if (!record->is_repeat) [[likely]]
      return true;
  }
  return false;
}

const decoded_event* event_stream::next() {
  if (!learn_next(record_)) [[unlikely]] {
    if (records_.is_complete() && !std::exchange(finished_, true)) give_closing_warnings();
    return nullptr;
  }
  decode_record(record_, event_);
  add_symbols(event_);
  count_gaps(event_);
  return &event_;
}

void event_stream::read_ahead_for_manifests() {
  for (const etl::trace_file* file : std::exchange(not_read_ahead_, {})) {
    etl::record_merger ahead{{file, 1}, [](const std::string&) {}};
    while (const etl::located_record* record = ahead.next()) learner_.learn_ahead(*record);
  }
}

void event_stream::give_closing_warnings() const {
  for (const std::string& line : gaps_.warnings()) tell_.warning(line);
  for (const std::string& line : records_.warnings()) tell_.warning(line);
}

}  // namespace evtrace::inline v1::decode
