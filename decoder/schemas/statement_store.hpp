#pragma once

#include <deque>
#include <map>

#include "decoder/diagnostics.hpp"
#include "decoder/schemas/schema_arena.hpp"
#include "manifest/tmf/tmf_reader.hpp"

namespace evtrace::inline v1::decode {

/// The formats of WPP messages, from .tmf files and from the traces themselves.
class statement_store {
 public:
  statement_store(schema_arena& arena, const diagnostics& complain)
      : arena_{arena}, complain_{complain} {}

  /// A file, or every .tmf file in and below a folder. One that is named after a GUID, as they
  /// usually are, is read only when a message needs it.
  void import(const std::string& path);

  void add_piece(std::string_view text, bool more);
  const event_schema& schema_for(const guid& message_id, std::uint16_t number);

 private:
  using key = std::pair<guid, std::uint16_t>;

  void read(const std::string& path);
  void add(model::tmf_content&& content);
  const event_schema& make_schema(const key& wanted);

  schema_arena& arena_;
  const diagnostics& complain_;
  std::multimap<guid, std::string> unread_files_;
  std::map<key, model::provider> formats_;
  std::deque<model::statement> stand_ins_;
  std::map<key, const event_schema*> schemas_;
  std::string partial_;
};

}  // namespace evtrace::inline v1::decode
