#include "index/column.hpp"

#include "harness.hpp"

namespace {

TEST(Concurrency, AColumnsRowsCanBeChangedWhileAndAfterTheyGoToItsFile) {
  using row = std::array<std::uint32_t, 16>;
  constexpr std::uint32_t count = 200'000;
  evtrace::indexing::column<row> rows;
  for (std::uint32_t i = 0; i < count; ++i) {
    rows.add() = {i};
    if (i % 1000 == 999) rows.change(i / 2)[1] = i;
  }
  std::uint32_t wrong = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const bool is_changed = i % 500 == 499 && i < count / 2;
    if (rows[i][0] != i || rows[i][1] != (is_changed ? 2 * i + 1 : 0)) ++wrong;
  }
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(rows.partition_point([](const row& next) { return next[0] < 1234; }), 1234U);
}

}  // namespace
