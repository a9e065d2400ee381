#include <evtrace/session.hpp>

#include "harness.hpp"
#include "span_events.hpp"
#include "trace_builder.hpp"

namespace where {
namespace {
using namespace harness;

/// Request n holds the Notes 10n and 10n + 1, the second in a Step. Request 2 also holds another.
class Where : public testing::Test {
 protected:
  void SetUp() override {
    evtrace::session session{{.path = "t.etl"}};
    session.enable<spans::Db>();
    for (int n = 1; n <= 3; ++n) {
      auto request = spans::Db::start(spans::Get{"k" + std::to_string(n)});
      spans::Db::write(spans::Note{10 * n});
      {
        const auto step = spans::Db::start(spans::Step{});
        spans::Db::write(spans::Note{10 * n + 1});
      }
      if (n == 2) {
        auto inner = spans::Db::start(spans::Get{"inner"});
        spans::Db::write(spans::Note{22});
        inner.stop({404});
      }
      request.stop({n == 2 ? 500 : 200});
    }
    spans::Db::write(spans::Note{INT64_MAX});
    session.stop();
  }

  static std::string notes(const std::string& filters) {
    return shell_output(
        "evtrace sql t.etl --csv --query 'SELECT group_concat(number, char(32)) "
        "FROM \"Db/Note\"' " +
        filters + " | tail -n 1 | tr -d '\"\r\n'");
  }
};

TEST_F(Where, SeesAnEventsOwnFieldsAndThoseOfTheInnermostSpanThatHasThem) {
  EXPECT_EQ(notes("--where key=k2"), "20 21");
  EXPECT_EQ(notes("--where status=500"), "20 21");
  EXPECT_EQ(notes("--where 'status!=200'"), "20 21 22");
  EXPECT_EQ(notes("--where 'status>200' --where 'number<22'"), "20 21");
  EXPECT_EQ(notes("--where 'number>=11' --where 'number<=20.5'"), "11 20");
  EXPECT_EQ(notes("--where 'number>9223372036854775806'"), "9223372036854775807");
  EXPECT_EQ(notes("--where 'key>0'"), "");
  EXPECT_EQ(notes(R"(--where 'status == 500' --where 'key="k2"')"), "20 21");
}

TEST_F(Where, AndExcludeEventWorkInEveryCommandThatReads) {
  const std::string filters = " t.etl --where status=404 --exclude-event Note";
  for (const char* const command :
       {"decode", "spans", "explain --slowest Get", "report -o -",
        "sql --query 'SELECT fields FROM events'", "decode --format perfetto"}) {
    EXPECT_THAT(shell_output(std::string{"evtrace "} + command + filters),
                testing::AllOf(HasSubstr("inner"), Not(HasSubstr("k3"))))
        << command;
  }
  EXPECT_EQ(jq("[.counts[].event] | sort", shell_output("evtrace summary --json" + filters)),
            R"(["GetStart","GetStop"])");
  EXPECT_THAT(shell_output("evtrace export --format folded -o -" + filters),
              testing::MatchesRegex("Db/Get [0-9]+\n"));
  EXPECT_EQ(jq("[., inputs | .name] | unique",
               tool_output(words_of("spans t.etl --json --exclude-event Note,Db/Get"))),
            R"(["Step"])");
}

TEST_F(Where, ReachesTheChildrenOnAnotherClock) {
  const auto request =
      jq(".activity", tool_output(words_of("spans t.etl --json --where key=inner")));
  for (const std::uint64_t ticks : {std::uint64_t{1}, std::uint64_t{1} << 53}) {
    const std::string parent = packed(evtrace::guid::parse(request).value());
    write("server.etl", build_trace({{{event_record({.items = {{1, parent}},
                                                     .ticks = ticks,
                                                     .opcode = 1,
                                                     .activity = sample_guid_bytes()})}}}));
    EXPECT_EQ(jq("[., inputs | .pid == 20] | sort",
                 tool_output(words_of("spans t.etl server.etl --json --where key=inner"))),
              "[false,true]");
  }
}

TEST_F(Where, AMistakeIsNamed) {
  EXPECT_THAT(tool(words_of("report t.etl -o t.html --exclude-event Note,Nite")).err,
              testing::MatchesRegex("[^\n]*is named 'Nite'\n"));
  EXPECT_THAT(tool(words_of("decode t.etl --where stats=1")).err,
              testing::ContainsRegex("'stats'.*status"));
  for (const char* wrong : {"status", "=1", "!=1", "status<high", "status>"})
    EXPECT_EQ(tool({"summary", "t.etl", "--where", wrong}).status, 2) << wrong;
}

}  // namespace
}  // namespace where
