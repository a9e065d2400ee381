#pragma once

#include <deque>

#include "analysis/spans/span.hpp"
#include "analysis/tables/table.hpp"
#include "decoder/events/per_schema_cache.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::analysis {

/// Which of the costly columns of `events` are filled.
struct event_details {
  bool message = true;
  bool fields = true;
  bool stack = true;
};

/// Each row has the columns of table_catalog.cpp, in their order, and lasts until the next.
class row_maker {
 public:
  using cells = std::span<const cell>;

  cells of_event(const decode::decoded_event& event, event_details wanted);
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

  /// An empty text is null.
  struct text_or_null {
    std::string_view text;
  };

  struct id_or_null {
    std::uint32_t id;
  };

  /// The text of an id, which is often the same as in the row before.
  class id_text {
   public:
    text_or_null of(const guid& id);

   private:
    guid id_{};
    decltype(guid{}.to_chars()) chars_{};
  };

  static void put(cell& into, text_or_null value) {
    value.text.empty() ? into = std::monostate{} : into = value.text;
  }
  static void put(cell& into, id_or_null value) {
    value.id == etl::no_id ? into = std::monostate{} : into = std::int64_t{value.id};
  }
  static void put(cell& into, const std::string& value) { into = std::string_view{value}; }
  static void put(cell& into, std::integral auto value) { into = std::int64_t{value}; }
  static void put(cell& into, std::string_view value) { into = value; }
  static void put(cell& into, const cell& value) { into = value; }

  /// Each goes straight to its place: copying cells takes much of an export's time.
  template <class... Values>
  [[gnu::always_inline]] cells row(const Values&... values) {
    cell* next = cells_.data();
    (put(*next++, values), ...);
    return {cells_.data(), next};
  }

  const labels& labels_of(const decode::decoded_event& event);
  cell message_of(const decode::decoded_event& event);
  void put_field(cell& into, const decode::field_value& value, const decode::event_schema& schema,
                 std::string& room);

  std::vector<cell> cells_ = std::vector<cell>(16);  ///< At least as many as a fixed table has.
  std::vector<std::string> texts_;                   ///< By column.
  id_text activity_;
  id_text related_;
  decode::text_buffer json_;
  decode::text_buffer stack_;
  decode::value_formatter values_;
  decode::per_schema_cache<labels> labels_;
};

}  // namespace evtrace::inline v1::analysis
