#include <deque>
#include <evtrace/session.hpp>
#include <filesystem>
#include <random>
#include <thread>

#include "etl/read/expand.hpp"
#include "etl/write/buffer_compressor.hpp"
#include "harness.hpp"
#include "span_events.hpp"
#include "test_events.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;

/// Records of many threads and types, whose activities are mostly as the SDK makes them.
class record_maker {
 public:
  explicit record_maker(std::uint64_t seed) : random_{seed} {}

  std::string next() {
    namespace etl = evtrace::etl;
    if (below(4) == 0) thread_ = static_cast<std::uint32_t>(below(threads_));
    time_ += below(50) == 0 ? random_() : below(std::uint64_t{1} << below(20));
    const auto type = static_cast<std::uint16_t>(below(types_));
    std::string payload(type % 3 == 0 && below(100) != 0 ? 4 : below(below(200) == 0 ? 3000 : 40),
                        'p');
    if (!payload.empty() && below(type % 2 == 0 ? 2 : 50) == 0)
      payload[below(payload.size())] = static_cast<char>(random_());
    if (type % 5 == 4) {
      const auto size = static_cast<std::uint16_t>(sizeof(etl::statement_header) + payload.size());
      return packed(
          etl::statement_header{{size, {}, etl::message_marker, 10, etl::statement_header::options},
                                {type},
                                time_,
                                thread_,
                                7},
          payload);
    }
    etl::event_header header{
        .thread_id = thread_,
        .process_id = thread_ / 8,
        .ticks = time_,
        .provider = {type / 4U},
        .descriptor = {.id = type, .opcode = static_cast<std::uint8_t>(type % 4 % 3)}};
    const std::string items = items_for(header, type % 7 == 1);
    header.flags = items.empty() ? 0 : etl::event_header::has_items;
    header.size = static_cast<std::uint16_t>(sizeof header + items.size() + payload.size());
    return packed(header, items, payload);
  }

 private:
  std::uint64_t below(std::uint64_t end) { return random_() % end; }

  evtrace::guid earlier_activity() {
    if (below(20) == 0) return std::bit_cast<evtrace::guid>(std::array{random_(), random_()});
    return activities_[activities_.size() - 1 -
                       below(std::min<std::size_t>(activities_.size(), below(10) == 0 ? 3000 : 3))];
  }

  /// It also gives the header its activity.
  std::string items_for(evtrace::etl::event_header& header, bool is_described) {
    using evtrace::etl::item_header;
    using enum evtrace::etl::item_type;
    const evtrace::guid parent = below(3) == 0 ? evtrace::guid{} : earlier_activity();
    const bool is_start = header.descriptor.opcode == 1 && below(10) != 0;
    header.activity = is_start ? activities_.emplace_back(evtrace::detail::child_activity(
                                     parent, number_ += 1 + below(10) / 9, 99))
                               : parent;
    const bool has_stack = below(30) == 0;
    const auto flag = [](bool is_set) { return static_cast<std::uint16_t>(is_set); };
    std::string items;
    if (is_start ? parent != evtrace::guid{} : below(30) == 0)
      items += packed(item_header{24, related_activity, flag(is_described || has_stack), 16},
                      is_start ? parent : earlier_activity());
    if (has_stack)
      items +=
          packed(item_header{24, stack64, flag(is_described), 16}, std::uint64_t{0}, random_());
    if (is_described)
      items += packed(item_header{16, event_schema, 0, 8}, std::uint64_t{header.descriptor.id});
    return items;
  }

  std::mt19937_64 random_;
  std::uint64_t threads_ = 1 + below(below(2) == 0 ? 3 : 300);
  std::uint64_t types_ = 1 + below(below(2) == 0 ? 10 : 300);
  std::uint32_t thread_ = 0;
  std::uint64_t time_ = 0;
  std::uint64_t number_ = random_();
  std::vector<evtrace::guid> activities_{{}};
};

TEST(Packing, RandomRecordsUnpackToThemselves) {
  evtrace::etl::buffer_compressor zstd{true};
  std::map<bool, int> buffers_by_plainness;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    record_maker maker{seed};
    evtrace::etl::buffer open{seed % 2 == 0 ? 4096U : 65536U, true};
    for (const std::size_t max_records : {1U, 20U, 100'000U}) {
      std::string records;
      for (std::size_t count = 0; count < max_records; ++count) {
        const std::string next = maker.next();
        if (next.size() > open.room()) break;
        open.add(evtrace::bytes_of(next));
        records += next;
        records.resize(evtrace::etl::align8(records.size()));
      }
      const evtrace::etl::stored_buffer stored =
          seed % 3 == 0 ? zstd.compress(open.take()) : open.take();
      ASSERT_LE(stored.bytes.size(), open.capacity());
      std::vector<std::byte> expanded(stored.expanded_size);
      if (!stored.is_plain()) expanded.resize(evtrace::etl::unpack(stored.bytes, expanded, true));
      ASSERT_TRUE(evtrace::as_text(stored.is_plain() ? stored.bytes : expanded) == records) << seed;
      ++buffers_by_plainness[stored.is_plain()];
    }
  }
  EXPECT_TRUE(buffers_by_plainness[true] > 5 && buffers_by_plainness[false] > 100);
}

enum class tenant : std::uint8_t { small, large };
BOOST_DESCRIBE_ENUM(tenant, small, large)

void write_at_random(std::mt19937& random, int depth) {
  using namespace spans;
  static thread_local std::deque<evtrace::async_span<Db, Step>> suspended;
  const std::string key(random() % (random() % 100 == 0 ? 2000 : 20),
                        static_cast<char>('a' + random() % 26));
  const auto number = static_cast<int>(random() % 1000);
  const auto go_deeper = [&] {
    while (depth < 4 && random() % 3 != 0) write_at_random(random, depth + 1);
  };
  switch (random() % 9) {
    case 0: return Db::write(Note{number});
    case 1: return Tests::write(Between{number, key, 2});
    case 2: EVTRACE_LOG(Tests, info, "%d of %s", number, key); return;
    case 3:
      EVTRACE_EVENT(Db, info, "Chosen", evtrace::named<"who">(static_cast<tenant>(number % 2)));
      return;
    case 4: suspended.push_back(Db::start_async(Step{})); return;
    case 5: return suspended.empty() ? void() : suspended.pop_front();
    case 6: {
      const evtrace::activity_scope foreign{
          std::bit_cast<evtrace::guid>(std::array<std::uint64_t, 2>{random(), random()})};
      return go_deeper();
    }
    case 7: {
      const auto get = Db::start(Get{key});
      return go_deeper();
    }
    default:
      try {
        EVTRACE_SPAN(Db, info, "Inner", key, number);
        go_deeper();
        if (number % 10 == 0) throw std::runtime_error{key};
      } catch (const std::runtime_error&) {
        EVTRACE_FMT(Db, warning, "{} has failed", key);
      }
  }
}

TEST(Packing, TheSameEventsDecodeAlikeInEachForm) {
  const std::vector<evtrace::session_options> forms{
      {.path = "compressed.etl", .blocking = true, .compress = true},
      {.path = "packed.etl", .blocking = true, .pack = true},
      {.path = "small.etl", .buffer_size = 4096, .blocking = true, .pack = true},
      {.path = "both.etl", .blocking = true, .compress = true, .pack = true},
      {.path = "ring.etl", .blocking = true, .ring_size = 4 << 20, .pack = true},
      {.path = "plain.etl", .blocking = true}};
  {
    std::deque<evtrace::session> sessions;
    for (const evtrace::session_options& form : forms) {
      sessions.emplace_back(form).enable<spans::Db>();
      sessions.back().enable<Tests>();
    }
    std::array<std::jthread, 3> threads;
    for (unsigned seed = 0; std::jthread & thread : threads) {
      thread = std::jthread{[random = std::mt19937{++seed}]() mutable {
        for (int i = 0; i < 1000; ++i) write_at_random(random, 0);
      }};
    }
  }
  // Each session reads the clocks for itself, and so may order two threads otherwise.
  const auto events_in = [](const std::string& path) {
    return shell_output(
        "evtrace decode --json -p Db -p Tests " + path +
        R"( | sed -E 's/^\{"time":"[^"]*","time_ns":[0-9]+,(.*)("tid":[0-9]+)/\2 \1/' | sort -s -k1,1)");
  };
  const std::string wanted = events_in("plain.etl");
  ASSERT_GT(std::ranges::count(wanted, '\n'), 6000);
  ASSERT_THAT(wanted.substr(0, 6), R"("tid":)");
  for (const evtrace::session_options& form : forms) {
    EXPECT_TRUE(events_in(form.path) == wanted) << form.path;
    expect_valid(form.path);
  }
  using std::filesystem::file_size;
  EXPECT_TRUE(file_size("both.etl") < file_size("packed.etl") &&
              file_size("packed.etl") < file_size("plain.etl") / 4);
}

TEST(Packing, OneLineFormsTakeLittleMoreThanDeclaredOnes) {
  const auto bytes_for =
      [](const std::function<void(std::string_view key, std::int64_t number)>& serve) {
        evtrace::session session{{.path = "t.etl",
                                  .overwrite = true,
                                  .buffer_size = 16384,
                                  .blocking = true,
                                  .pack = true}};
        session.enable<spans::Db>();
        for (std::uint64_t i = 0; i < 30'000; ++i) serve(text_for(i), static_cast<std::int64_t>(i));
        return session.stop().bytes;
      };
  const std::uint64_t declared = bytes_for([](std::string_view key, std::int64_t number) {
    const auto get = spans::Db::start(spans::Get{key});
    spans::Db::write(spans::Note{number});
  });
  const std::uint64_t one_line = bytes_for([](std::string_view key, std::int64_t number) {
    EVTRACE_SPAN(spans::Db, info, "Get", key);
    EVTRACE_EVENT(spans::Db, info, "Note", number);
  });
  EXPECT_LT(declared, 30'000U * 3 * 14);
  EXPECT_LT(one_line, declared * 12 / 10);
}

/// Returns where the second of its three buffers of numbered events begins and ends.
std::pair<std::size_t, std::size_t> record_three_buffers(bool compress) {
  evtrace::session session{{.path = "t.etl",
                            .overwrite = true,
                            .buffer_size = 4096,
                            .flush_period = {},
                            .compress = compress,
                            .pack = true}};
  session.enable<Tests>();
  std::array<std::size_t, 3> ends{};
  for (std::uint64_t first = 0; std::size_t& end : ends) {
    write_numbered(0, 10, std::exchange(first, first + 10));
    session.flush();
    end = std::filesystem::file_size("t.etl");
  }
  return {ends[0] + sizeof(evtrace::etl::buffer_header), ends[1]};
}

TEST(Packing, AWrongByteCostsItsBufferAndIsReported) {
  for (const bool compress : {false, true}) {
    const auto [begin, end] = record_three_buffers(compress);
    const std::string whole = read("t.etl");
    for (std::size_t at = begin; at < end; ++at) {
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
      write("t.etl", damaged);
      const numbered_trace trace = read_numbered({"t.etl"});
      // zstd ignores a few bits.
      ASSERT_EQ(trace.events, compress && trace.damage.empty() ? 30U : 20U) << at;
      ASSERT_TRUE(trace.torn == 0 && !trace.time_ran_backwards &&
                  trace.damage.size() == (30 - trace.events) / 10)
          << at;
    }
  }
}

TEST(Packing, ASizeBeyondTheFileIsNamedAsWrongAndCostsNoEvent) {
  const std::size_t size_at =
      record_three_buffers(false).first - sizeof(evtrace::etl::buffer_header);
  const std::string whole = read("t.etl");
  // The first reaches beyond the end of the file, and the second beyond any buffer.
  for (const std::size_t at : {size_at + 1, size_at + 2}) {
    write("t.etl", std::string{whole}.replace(at, 1, "\x08"));
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_EQ(trace.events, 30U);
    EXPECT_THAT(trace.damage, ElementsAre(HasSubstr("a buffer's size is wrong")));
  }
}

TEST(Packing, AWrongSizeIsReportedAndCostsLaterBuffersOnlyIfItEndsWithOne) {
  const auto [begin, end] = record_three_buffers(false);
  const std::size_t size_at = begin - sizeof(evtrace::etl::buffer_header);
  const std::string whole = read("t.etl");
  // It then ends inside itself, inside a later one, or beyond the end of the file.
  for (std::uint32_t size = 0; size_at + size < whole.size() + 10; ++size) {
    if (size_at + size == end) continue;
    write("t.etl", std::string{whole}.replace(size_at, sizeof size, packed(size)));
    const numbered_trace trace = read_numbered({"t.etl"});
    const std::uint64_t at_most_its_own = size_at + size > end ? 30 : 20;
    ASSERT_EQ(trace.events, size_at + size == whole.size() ? 10 : at_most_its_own) << size;
    ASSERT_FALSE(trace.damage.empty()) << size;
  }
}

TEST(Packing, AFileThatIsCutGivesTheRecordsThatAreWhole) {
  const auto [begin, end] = record_three_buffers(false);
  std::set<std::uint64_t> counts;
  for (std::size_t size = end; size >= begin; --size) {
    std::filesystem::resize_file("t.etl", size);
    const numbered_trace trace = read_numbered({"t.etl"});
    ASSERT_TRUE(trace.torn == 0 && trace.is_unbroken(0) && trace.damage.size() == 1) << size;
    counts.insert(trace.events);
  }
  EXPECT_THAT(counts, ElementsAre(10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20));
}

TEST(Packing, OfALaterVersionIsRefused) {
  record_three_buffers(false);
  write("t.etl", read("t.etl").replace(0x4B, 1, "\xE2"));
  const outcome result = tool({"decode", "t.etl"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out + result.err,
            "evtrace: t.etl: a later release of evtrace has packed it; read it with that\n");
}

}  // namespace
