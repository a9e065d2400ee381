#include "session/drain/chunk_table.hpp"

#include <latch>
#include <set>

#include "hand_writer.hpp"

namespace {
using namespace harness;
using evtrace::collect::chunk_table;
using evtrace::collect::tracked_chunk;

/// Four idle writers hold all four chunks.
class ChunkTable : public testing::Test {
 protected:
  ChunkTable() {
    for (hand_writer& writer : writers) writer.write(0);
  }

  /// Of each chunk in use, by seat: 1 if it is finished.
  std::string finished() {
    std::string marks;
    for (const tracked_chunk* chunk : table.scan()) marks += chunk->finished ? '1' : '0';
    return marks;
  }

  void revoke_after_two_scans() {
    table.scan();
    table.scan();
    table.revoke_idle();
  }

  evtrace::collect::pool shared = small_pool();
  std::array<hand_writer, 4> writers{hand_writer{shared}, hand_writer{shared}, hand_writer{shared},
                                     hand_writer{shared}};
  std::function<void()> fence = [] {};
  chunk_table table{shared, [this] { fence(); }};
};

TEST_F(ChunkTable, TakesBackOnlyTheChunksThatStoodStillBetweenTwoScans) {
  table.scan();
  writers[2].write(1);
  table.scan();
  table.revoke_idle();
  wait_until([&] { return finished() == "1101"; });
  EXPECT_EQ(writers[0].lane.seat->lease, 0U);
  EXPECT_EQ(writers[2].lane.seat->lease, writers[2].lane.lease);
}

TEST_F(ChunkTable, LeavesAChunkToAWriterWhoseBusyMarkOnlyTheFenceBringsOut) {
  // Writer 1 has checked its lease, but its store to `busy` still waits in its processor.
  fence = [&] {
    EXPECT_EQ(writers[1].lane.seat->lease, 0U) << "the fence came before the revocation";
    writers[1].lane.seat->busy = 1;
  };
  revoke_after_two_scans();
  wait_until([&] { return finished() != "0000"; });
  EXPECT_EQ(finished(), "1011");

  writers[1].write(1);
  writers[1].lane.seat->busy = 0;
  EXPECT_EQ(finished(), "1111");
  EXPECT_EQ(table.scan()[1]->published, writers[1].lane.position);
}

TEST_F(ChunkTable, ScansOnAndFinishesNothingWhileTheFenceIsUnderWay) {
  const auto may_pass = std::make_shared<std::latch>(1);
  fence = [may_pass] { may_pass->wait(); };
  revoke_after_two_scans();
  EXPECT_EQ(writers[0].lane.seat->lease, 0U);
  revoke_after_two_scans();
  EXPECT_EQ(finished(), "0000");
  may_pass->count_down();
  wait_until([&] { return finished() == "1111"; });
}

TEST_F(ChunkTable, ClosingFencesBeforeItLooksForBusyWriters) {
  fence = [&] {
    EXPECT_EQ(writers[3].lane.seat->lease, 0U);
    writers[3].lane.seat->busy = 1;
  };
  EXPECT_EQ(table.close(), 1U);
}

TEST_F(ChunkTable, AChunkIsClaimedAgainOnlyOnceItIsFreed) {
  *writers[0].lane.published |= evtrace::detail::chunk_sealed;
  table.retire(*table.scan()[0]);
  EXPECT_TRUE(table.should_free());
  EXPECT_FALSE(claim_chunk(shared.view(), writers[0].lane));
  chunk_table::free_chunks(shared.view(), table.take_retired());
  EXPECT_TRUE(claim_chunk(shared.view(), writers[0].lane));
  EXPECT_EQ(finished(), "0000");
}

TEST(SplitBlocks, ServeOnePartEachAndAreWholeAgainOnceAllAreFree) {
  const evtrace::collect::pool shared = small_pool();
  const evtrace::detail::pool_view& view = shared.view();
  const evtrace::detail::chunk_wish whole{.payload_size = view.largest_payload()};
  // Three of the four blocks may be split, and the last is taken whole.
  std::array<evtrace::detail::lane, 14> lanes{};
  std::set<const std::byte*> places;
  for (evtrace::detail::lane& lane : lanes) {
    lane.seat = claim_seat(view, 1);
    if (claim_chunk(view, lane)) places.insert(lane.chunk);
  }
  ASSERT_EQ(places.size(), 13U);
  EXPECT_EQ(size_of_chunk(view, lanes[11]), 1024U);
  EXPECT_EQ(size_of_chunk(view, lanes[12]), 4096U);

  chunk_table table{shared};
  const auto give_up = [&](std::size_t index) {
    seal_chunk(view, lanes[index]);
    for (tracked_chunk* const chunk : table.scan()) {
      if (chunk->finished) table.retire(*chunk);
    }
    chunk_table::free_chunks(view, table.take_retired());
    table.scan();
  };
  for (std::size_t index = 0; index < 4; ++index) {
    EXPECT_FALSE(claim_chunk(view, lanes[13], whole)) << index;
    give_up(index);
  }
  EXPECT_TRUE(claim_chunk(view, lanes[13], whole));
}

TEST(ChunkOrder, FollowsTheClaimsWhenTicketsWrapAround) {
  const evtrace::collect::pool shared = small_pool();
  shared.header().last_ticket = UINT32_MAX - 2;
  hand_writer writer{shared};
  for (int i = 0; i < 3; ++i) writer.next_chunk();
  chunk_table table{shared};
  std::vector<std::uint32_t> tickets;
  for (const tracked_chunk* chunk : table.scan()) tickets.push_back(chunk->ticket());
  EXPECT_THAT(tickets, ElementsAre(UINT32_MAX - 1, UINT32_MAX, 1, 2));
}

TEST(DeadWriters, LoseTheirChunkAndSeatEvenInsideAWrite) {
  const evtrace::collect::pool shared = small_pool(".");
  const hand_writer dead{shared};
  const hand_writer living{shared};
  const auto its_mapping = evtrace::collect::pool::open(".", 1);
  ASSERT_TRUE(its_mapping->try_lock(evtrace::detail::process_lock_byte(living.lane.seat->process)));
  dead.lane.seat->busy = living.lane.seat->busy = 1;
  chunk_table table{shared};
  table.find_dead_writers();
  const auto chunks = table.scan();
  EXPECT_TRUE(chunks[0]->finished && dead.lane.seat->process == 0);
  EXPECT_TRUE(!chunks[1]->finished && living.lane.seat->process != 0);
}

}  // namespace
