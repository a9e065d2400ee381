#include "hand_writer.hpp"
#include "session/drain/pool_sources.hpp"

namespace {
using namespace harness;
namespace collect = evtrace::collect;
namespace detail = evtrace::detail;

class Merger : public testing::Test {
 protected:
  /// The numbers of the events up to `limit`, in a round at tick 1,000.
  std::vector<std::uint64_t> round(std::uint64_t limit = 1000) {
    clock.advance();
    const auto in_use = chunks.scan();
    clock.bound_writers();
    collect::merger merger;
    sources.begin_round(in_use, merger);
    merger.deliver_until(limit);
    return std::exchange(intake.numbers, {});
  }

  struct number_list {
    void take(const collect::writer_context& /*writer*/, const collect::pending_event& event,
              std::uint64_t /*ticks*/) {
      numbers.push_back(hand_writer::number_in(event.untrusted_payload));
    }
    void add_to_batch(collect::chunk_reader& /*reader*/, collect::catalog& /*types*/,
                      std::uint64_t /*limit*/) {}
    void finish_batch() {}
    std::vector<std::uint64_t> numbers;
  };

  collect::pool shared = small_pool();
  hand_writer first{shared};
  hand_writer second{shared};
  collect::chunk_table chunks{shared};
  collect::catalog types{shared.view()};
  collect::tick_clock clock{{[] { return std::uint64_t{1000}; }, {}}, {}};
  std::uint64_t damaged = 0;
  number_list intake;
  collect::pool_sources<number_list> sources{chunks, types, clock, damaged, intake};
};

TEST_F(Merger, OrdersWritersByTimeAndLeavesLaterEventsForTheNextRound) {
  first.write(1, 100);
  first.write(4, 400);
  first.next_chunk();
  first.write(5, 500);
  first.write(7, 1100);
  second.write(2, 200);
  second.write(3, 300);
  second.write(6, 600);
  EXPECT_THAT(round(), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(chunks.take_retired().size(), 1U);
  EXPECT_THAT(round(2000), ElementsAre(7));
}

TEST_F(Merger, KeepsAWritersOwnOrderWhateverItsTimes) {
  first.write(1, 500);
  first.write(2, 100);
  EXPECT_THAT(round(), ElementsAre(1, 2));
}

TEST_F(Merger, GivesUpTheRestOfAChunkAtAContextRecordOfAnUnknownKindOrSize) {
  first.write(1);
  first.append(999 << 16, "unknown");
  first.write(2);
  second.append(detail::activity_key, packed(evtrace::guid{7}, std::string{"and more"}));
  second.write(3);
  EXPECT_THAT(round(), ElementsAre(1));
  EXPECT_EQ(damaged, 2U);
}

TEST_F(Merger, CountsAnEventOfAnUnknownTypeAndGoesOn) {
  first.write(1);
  first.append(detail::type_key(12345, 1, 0), "no schema says what this is");
  first.write(2);
  EXPECT_THAT(round(), ElementsAre(1, 2));
  EXPECT_EQ(damaged, 1U);
}

TEST_F(Merger, GivesUpTheRestOfAChunkThatWasZeroed) {
  first.write(1);
  first.append(0, "");
  first.write(2);
  first.write(3);
  second.write(4, 1);
  EXPECT_THAT(round(), ElementsAre(1, 4));
  EXPECT_EQ(damaged, 2U);
}

}  // namespace
