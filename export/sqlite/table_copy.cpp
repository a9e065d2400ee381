#include "export/sqlite/table_copy.hpp"

#include "analysis/tables/row_maker.hpp"
#include "export/sqlite/row_inserter.hpp"
#include "support/pipeline.hpp"

namespace evtrace::inline v1::exports {
namespace {

struct table_target {
  analysis::wanted_cells wanted;
  std::span<const std::size_t> columns;
  row_inserter inserter;
};

/// The rows of some events, with their texts.
struct alignas(128) row_lane {
  explicit row_lane(const analysis::trace_tables& tables)
      : maker{tables}, cells(tables.tables().size()) {}

  void add(analysis::row_id id, const table_target& target) {
    const std::span<const analysis::cell> row = maker.make(id, target.wanted).cells;
    if (cells[id.table].empty()) filled.push_back(id.table);
    for (const std::size_t column : target.columns) {
      if (auto* const text = std::get_if<std::string_view>(
              &cells[id.table].emplace_back(storable_cell(row[column], room))))
        *text = as_text(decode::event_extras::copy_bytes(bytes_of(*text), texts));
    }
  }

  analysis::row_maker maker;
  std::uint64_t first_event = 0;
  std::vector<std::vector<analysis::cell>> cells;  ///< By table.
  std::vector<std::size_t> filled;                 ///< The tables that have some.
  std::string room;
  std::vector<std::byte> first_texts = std::vector<std::byte>(1 << 20);
  std::pmr::monotonic_buffer_resource texts{first_texts.data(), first_texts.size()};
};

}  // namespace

void copy_tables(const analysis::trace_tables& tables,
                 const std::map<std::size_t, std::vector<std::size_t>>& columns,
                 sql_database& into) {
  constexpr std::uint64_t events_in_a_lane = 1024;
  std::vector<const analysis::table*> created;
  std::vector<std::unique_ptr<table_target>> targets(tables.tables().size());
  for (const auto& [index, own] : columns) {
    created.push_back(&tables.tables()[index]);
    targets[index] = std::make_unique<table_target>(table_target{
        analysis::wanted_cells::of(tables, index, own), own, {into, *created.back(), own}});
  }
  into.create(created);

  std::deque<row_lane> lanes;
  while (lanes.size() < std::min<std::size_t>(usable_cores(), 2)) lanes.emplace_back(tables);
  std::uint64_t next_event = 1;
  const auto choose_events = [&](std::size_t lane) {
    lanes[lane].first_event = std::exchange(next_event, next_event + events_in_a_lane);
    return next_event <= tables.index().event_count() + 1;
  };
  const auto make_rows = [&](std::size_t index) {
    row_lane& lane = lanes[index];
    lane.texts.release();
    tables.for_each_row(
        [&](analysis::row_id id) {
          if (targets[id.table]) lane.add(id, *targets[id.table]);
        },
        lane.first_event, lane.first_event + events_in_a_lane);
  };
  const auto insert_rows = [&](std::size_t lane) {
    for (const std::size_t table : std::exchange(lanes[lane].filled, {})) {
      targets[table]->inserter.add(lanes[lane].cells[table]);
      lanes[lane].cells[table].clear();
    }
  };
  run_pipeline(lanes.size(), {choose_events, make_rows, insert_rows});
}

}  // namespace evtrace::inline v1::exports
