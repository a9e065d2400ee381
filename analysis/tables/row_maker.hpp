#pragma once

#include <deque>

#include "analysis/spans/span.hpp"
#include "analysis/tables/table.hpp"
#include "decoder/events/per_schema_cache.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::analysis {

/// Each row has the columns of table_catalog.cpp, in their order, and lasts until the next.
class row_maker {
 public:
  using cells = std::span<const cell>;

  cells of_event(const decode::decoded_event& event);
  cells of_span(const span& found, const trace_clock& clock, std::string_view host);
  cells of_counter(const decode::decoded_event& event);
  cells of_log(const decode::decoded_event& event);
  cells of_fields(const decode::decoded_event& event, std::span<const std::size_t> columns,
                  std::size_t width);

 private:
  struct labels {
    std::string provider;
    std::string name;
    std::vector<std::string> keys;
  };

  /// The text of an id, which is often the same as in the row before.
  class id_text {
   public:
    cell of(const guid& id);

   private:
    guid id_{};
    decltype(guid{}.to_chars()) chars_{};
  };

  template <class... Cells>
  cells row(const Cells&... values) {
    cells_.assign({cell{values}...});
    return cells_;
  }

  const labels& labels_of(const decode::decoded_event& event);
  cell message_of(const decode::decoded_event& event);
  cell cell_of(const decode::field_value& value, const decode::event_schema& schema,
               std::string& room);

  std::vector<cell> cells_;
  std::vector<std::string> texts_;  ///< By column.
  id_text activity_;
  id_text related_;
  decode::text_buffer json_;
  decode::value_formatter values_;
  decode::per_schema_cache<labels> labels_;
};

}  // namespace evtrace::inline v1::analysis
