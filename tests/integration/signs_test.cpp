// A value keeps its sign, at every width and in every output.

#include <evtrace/decoder.hpp>
#include <evtrace/manifest.hpp>
#include <evtrace/session.hpp>

#include "harness.hpp"

namespace {
using namespace harness;

enum class Signed8 : std::int8_t { again = -11 };
enum class Signed16 : std::int16_t { again = -11 };
enum class Signed32 { again = -11 };
enum class Signed64 : std::int64_t { again = -11 };
enum class Unsigned32 : std::uint32_t { one = 1 };
enum class Unlisted32 : std::uint32_t {};
BOOST_DESCRIBE_ENUM(Signed8, again)
BOOST_DESCRIBE_ENUM(Signed16, again)
BOOST_DESCRIBE_ENUM(Signed32, again)
BOOST_DESCRIBE_ENUM(Signed64, again)
BOOST_DESCRIBE_ENUM(Unsigned32, one)

struct Codes {
  static constexpr evtrace::event_info info{.id = 1, .message = "{0} {1} {2} {3} {4} {5}"};
  Signed8 a;
  Signed16 b;
  Signed32 c;
  Signed64 d;
  Unsigned32 e;
  std::array<Signed16, 2> f;
};
BOOST_DESCRIBE_STRUCT(Codes, (), (a, b, c, d, e, f))

struct Signs : evtrace::provider<Signs, Codes> {
  static constexpr evtrace::provider_info info{.name = "Signs"};
};

void record_codes(bool self_describing) {
  evtrace::session session{{.path = "t.etl", .self_describing = self_describing}};
  session.enable<Signs>();
  Signs::write(Codes{Signed8{-128},
                     Signed16{-22},
                     Signed32{INT32_MIN},
                     Signed64{-22},
                     Unsigned32{UINT32_MAX},
                     {Signed16::again, Signed16{-1}}});
}

TEST(Signs, AnEnumWithoutANameKeepsItsSignInEveryOutput) {
  const std::string expected = "-128 -22 -2147483648 -22 4294967295 [again, -1]";
  for (const bool self_describing : {true, false}) {
    record_codes(self_describing);
    EXPECT_EQ(decoded("t.etl", "Signs").at(0).data.at("b"), "-22");
    EXPECT_EQ(jq("[.fields[]] | flatten | join(\" \")",
                 tool_output({"decode", "t.etl", "--json", "-p", "Signs"})),
              "-128 -22 -2147483648 -22 4294967295 again -1");
  }
  EXPECT_THAT(tool_output({"decode", "t.etl", "--format", "text"}), HasSubstr(expected));
  for (const std::string format : {"csv", "perfetto"})
    EXPECT_THAT(tool_output({"decode", "t.etl", "--format", format}), HasSubstr("\"-2147483648\""));
  write("signs.man", evtrace::manifest_of<Signs>({"signs"}));
  EXPECT_THAT(tool_output({"decode", "t.etl", "--ignore-embedded", "--import", "signs.man"}),
              HasSubstr(expected));
#ifdef REFERENCE_DIR
  EXPECT_EQ(shell("xmllint --noout --schema " REFERENCE_DIR "/corpus/schema/eventman.xsd signs.man")
                .status,
            0);
#endif
}

TEST(Signs, TheLibraryReadsAnEnumWithItsSignOrAsItIsStored) {
  record_codes(false);
  int seen = 0;
  for (const evtrace::trace_event& event : evtrace::trace_reader{"t.etl"}) {
    if (event.name() != "Codes") continue;
    ++seen;
    EXPECT_EQ(event["b"].as<std::int64_t>(), -22);
    EXPECT_EQ(event["b"].as<double>(), -22);
    EXPECT_EQ(event["b"].as<Signed16>(), Signed16{-22});
    EXPECT_EQ(event["b"].as<std::uint16_t>(), 65514);
  }
  EXPECT_EQ(seen, 1);
}

TEST(Signs, ABaselineFromBeforeTheSignWasStatedStillHolds) {
  write("new.man", evtrace::manifest_of<Signs>({"signs"}));
  const outcome result = shell(
      "sed 's/ evtrace:signed=\"true\"//' new.man >old.man; ! cmp -s old.man new.man && "
      "evtrace check new.man --against old.man");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(Signs, AStatementsEnumAndAScopesResultKeepTheirs) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Signs>();
  EVTRACE_LOG(Signs, info, "%!ENUM! %!ENUM! %!ENUM! %!ENUM! %!ENUM! %!ENUM! %!ENUM!", Signed8{-22},
              Signed16{-22}, Signed32{-22}, Signed8::again, Signed16::again, Signed32::again,
              Unsigned32{UINT32_MAX});
  const auto result = [](auto value) {
    EVTRACE_NAMED_SCOPE(scope, Signs, "");
    scope.leave(value);
  };
  result(Signed8{-22});
  result(Signed64{-22});
  result(Unlisted32{UINT32_MAX});
  session.stop();
  EXPECT_EQ(jq(R"(.message | select(startswith("->") | not) | sub(".*= "; ""))",
               tool_output({"decode", "t.etl", "--json", "-p", "Signs"})),
            "-22 -22 -22 again again again 4294967295\n-22\n-22\n4294967295");
}

}  // namespace
