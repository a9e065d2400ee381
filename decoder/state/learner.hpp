#pragma once

#include "decoder/events/decoded_event.hpp"
#include "decoder/schemas/classic_schemas.hpp"
#include "decoder/schemas/manifest_store.hpp"
#include "decoder/schemas/statement_store.hpp"
#include "decoder/schemas/tracelogging_schemas.hpp"
#include "decoder/state/name_table.hpp"
#include "decoder/symbols/symbolizer.hpp"

namespace evtrace::inline v1::decode {

struct schema_sources {
  std::vector<std::string> manifests{};
  std::vector<std::string> formats{};  ///< .tmf files, or folders of them.
  std::vector<std::string> symbols{};  ///< Folders of binaries and debug files.
  bool embedded_manifests = true;
};

/// Turns records, in time order, into events, and learns from those that describe others.
class event_decoder {
 public:
  /// `describe` puts a record's file and offset before a complaint about it.
  using locator = std::function<std::string(const etl::located_record&, std::string_view)>;

  event_decoder(const schema_sources& sources, diagnostics tell, locator describe);
  event_decoder(const event_decoder&) = delete;
  event_decoder& operator=(const event_decoder&) = delete;
  ~event_decoder() = default;

  decoded_event& decode(const etl::located_record& record);

  /// Calls `search` once, when an event has no manifest, to offer records from further on.
  void on_first_miss(std::function<void()> search) { on_first_miss_ = std::move(search); }
  void offer(const etl::located_record& record);

  /// Warns, once for each kind, of the events that had no schema or did not fit theirs.
  void finish() const;

  [[nodiscard]] const manifest_store& manifests() const { return manifests_; }

 private:
  using thread_key = std::tuple<std::size_t, std::uint32_t, std::uint32_t>;
  static thread_key thread_of(const etl::located_record& record) {
    return {record.file, record.header.process_id, record.header.thread_id};
  }

  const event_schema& schema_for(const etl::located_record& record);
  const event_schema& schema_for_event(const etl::located_record& record);
  const event_schema& schema_for_message(const etl::located_record& record);
  const event_schema& take_manifest_piece(const etl::located_record& record);
  const event_schema& placeholder(const guid& provider);
  void learn();

  diagnostics tell_;
  locator describe_;
  bool use_embedded_;
  schema_arena arena_;
  manifest_store manifests_{arena_, tell_};
  classic_schemas classic_{arena_};
  tracelogging_schemas tracelogging_{arena_};
  wpp_formats formats_{arena_, tell_};
  name_table names_;
  symbolizer symbols_;
  std::function<void()> on_first_miss_;
  etl::located_record statement_;
  std::map<thread_key, guid> statement_activities_;
  std::map<std::pair<guid, bool>, const event_schema*> piece_schemas_;
  std::map<guid, std::pair<const event_schema*, std::uint64_t>> without_schema_;
  /// How many, and where the first is.
  std::map<const event_schema*, std::pair<std::uint64_t, std::string>> misfits_;
  const event_schema* string_only_ = nullptr;
  decoded_event event_;
};

}  // namespace evtrace::inline v1::decode
