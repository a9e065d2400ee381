// A provider's SPEC picks the same events at decoding as at recording.

#include <evtrace/evtrace.hpp>

#include "harness.hpp"

namespace {
using namespace harness;

template <std::uint16_t Id, evtrace::level Level, std::uint64_t Keywords>
struct Keyed {
  static constexpr evtrace::event_info info{.id = Id, .level = Level, .keywords = Keywords};
};
using Reading = Keyed<1, evtrace::level::info, 1>;
using Storing = Keyed<2, evtrace::level::verbose, 2>;
using Neither = Keyed<3, evtrace::level::info, 0>;

// The keywords' messages differ from their names, and one is the other's name.
struct Worded : evtrace::provider<Worded, Reading, Storing, Neither> {
  static constexpr evtrace::provider_info info{
      .name = "Worded",
      .guid = "11111111-2222-3333-4444-555555555555",
      .eventsource_conventions = false,
      .keywords = evtrace::keyword{"Read", 1} | evtrace::keyword{"Write", 2}};
  static constexpr evtrace::embedded_manifest manifest{R"xml(<instrumentationManifest><events>
    <provider name="Worded" guid="{11111111-2222-3333-4444-555555555555}"><keywords>
      <keyword name="Read" mask="0x1" message="$(string.r)"/><keyword name="Write" mask="0x2" message="$(string.w)"/>
    </keywords><events>
      <event value="1" level="win:Informational" keywords="Read"/>
      <event value="2" level="win:Verbose" keywords="Write"/><event value="3" level="win:Informational"/>
    </events></provider></events><resources><stringTable>
      <string id="r" value="Reading"/><string id="w" value="Read"/>
    </stringTable></resources></instrumentationManifest>)xml"};
};

std::string ids_in(const std::string& trace, words filter) {
  filter.insert(filter.begin(), {"decode", trace, "--json"});
  return jq(R"([., inputs] | map(select(.provider == "Worded" and .id != 65534).id) | join(" "))",
            tool_output(filter));
}

TEST(KeywordRule, IsTheSameAtRecordingAndAtDecoding) {
  const std::map<std::string, std::string> expected{
      {"Worded", "1 2 3 10"},     {"Worded:Read", "1 3"},
      {"Worded:write", "2 3 10"}, {"Worded:Read,Write:info", "1 3 10"},
      {"Worded:0x2", "2 3 10"},   {"Worded:Unknown", "3"}};
  int number = 0;
  for (const auto& [spec, ids] : expected) {
    const std::string name = "s" + std::to_string(number++);
    tool_output({"start", name, "-o", name + ".etl", "-p", spec});
  }
  Worded::write(Reading{});
  Worded::write(Storing{});
  Worded::write(Neither{});
  EVTRACE_LOG_KEYWORDS(Worded, info, 2, "a statement");
  shell_output("for n in {0..5}; do evtrace stop s$n; done");
  number = 0;
  for (const auto& [spec, ids] : expected) {
    EXPECT_EQ(ids_in("s" + std::to_string(number++) + ".etl", {}), ids) << spec;
    EXPECT_EQ(ids_in("s0.etl", {"-p", spec}), ids) << spec;
  }
  EXPECT_EQ(ids_in("s0.etl", {"--keywords", "Read"}), "1");
  EXPECT_EQ(ids_in("s0.etl", {"--keywords", "Reading"}), "1");
}

}  // namespace
