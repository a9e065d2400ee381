#pragma once

#include "decoder/schemas/classic_schemas.hpp"
#include "decoder/schemas/manifest_store.hpp"
#include "decoder/schemas/schema_arena.hpp"
#include "decoder/schemas/statement_store.hpp"
#include "decoder/schemas/tracelogging_schemas.hpp"
#include "decoder/state/module_table.hpp"
#include "decoder/state/name_table.hpp"
#include "decoder/windows/windows_learner.hpp"

namespace evtrace::inline v1::decode {

struct schema_sources {
  std::vector<std::string> manifests{};  ///< Files, or folders of them.
  std::vector<std::string> formats{};    ///< .tmf files, or folders of them.
  std::vector<std::string> symbols{};    ///< Folders of binaries and debug files.
  bool embedded_manifests = true;
};

/// The one stage that must see every record, in time order. It learns from those that describe
/// others, and gives each its schema, names and modules. It reads few payloads, and no binaries.
class learner {
 public:
  /// `survey` is null unless some records are from Windows.
  learner(const schema_sources& sources, diagnostics tell, windows_survey* survey);
  learner(const learner&) = delete;
  learner& operator=(const learner&) = delete;
  ~learner() = default;

  /// Reuses the memory of `into`.
  void learn(const etl::located_record& record, learned_record& into);

  /// Whether the record needs a manifest that has not been seen, and may come later.
  bool lacks_manifest(const etl::located_record& record);

  /// Takes a manifest from further on, for the processes that have not written their own.
  void learn_ahead(etl::located_record record);

  [[nodiscard]] const manifest_store& manifests() const { return manifests_; }

 private:
  const event_schema& schema_for(learned_record& record);
  const event_schema& schema_for_event(learned_record& record);
  const event_schema& schema_for_message(learned_record& record);
  const event_schema* described_in_trace(const etl::record& record);
  const event_schema& take_manifest_piece(const etl::located_record& record);
  const event_schema& placeholder(const guid& provider);
  void learn_from_payload(const learned_record& record);
  std::optional<detail::trace_id> trace_of_start(const learned_record& record);
  void locate_code(learned_record& record);

  diagnostics tell_;
  bool use_embedded_;
  const windows_survey* survey_;
  schema_arena arena_;
  manifest_store manifests_{arena_, tell_};
  classic_schemas classic_{arena_};
  tracelogging_schemas tracelogging_{arena_};
  statement_store statements_{arena_, tell_};
  name_table names_;
  module_table modules_;
  std::optional<windows_learner> windows_;
  std::optional<event_info_store> event_infos_;
  recent_map<thread_key, guid> statement_activities_;
  recent_map<guid, detail::trace_id> continued_traces_;  ///< By the activity, until its Start.
  std::map<std::pair<guid, bool>, const event_schema*> piece_schemas_;
  std::map<guid, const event_schema*> placeholders_;
  const event_schema* string_only_ = nullptr;
  decoded_event scratch_;
};

}  // namespace evtrace::inline v1::decode
