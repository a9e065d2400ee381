// Microsoft's syntax for the messages of a manifest.

#include <evtrace/session.hpp>

#include "harness.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;

std::string shown(const std::string& message, const std::string& table = "") {
  write("t.etl", build_trace({{{event_record({.payload = packed(7)})}}}));
  write(
      "m.man",
      std::string{
          R"xml(<instrumentationManifest><instrumentation><events><provider name="P" guid=")xml"} +
          sample_guid + R"xml(">
    <events><event value="1" template="T" message="$(string.event_1)"/></events>
    <templates><template tid="T"><data name="n" inType="win:Int32"/></template></templates>
    </provider>)xml" +
          table + R"xml(</events></instrumentation>
    <localization><resources culture="en-US"><stringTable><string id="event_1" value=")xml" +
          message + R"xml("/>
    <string id="yes" value="Yes%0"/><string id="five" value="5 of them"/>
    </stringTable></resources></localization></instrumentationManifest>)xml");
  return jq(R"("[" + .message + "]")",
            tool_output({"decode", "t.etl", "--import", "m.man", "--json", "-p", "P"}));
}

TEST(Messages, EachEscapeIsAsMicrosoftDefinesIt) {
  EXPECT_EQ(shown("a%bb%tc%nd%re%.%!% %% %1!s! %%%1 %q%0 cut"), "[a b\tc\nd\re.! % 7 %7 q]");
  EXPECT_EQ(shown("%1 trailing%b%b  %n"), "[7 trailing  ]");
}

TEST(Messages, AParameterIsItsTextOrElseStaysAsItIsWritten) {
  EXPECT_EQ(shown("%%1001, %%1 and %1"), "[%%1001, %%1 and 7]");
  EXPECT_EQ(shown("%%1001, %1%%5, %%2",
                  R"xml(<messageTable><message value="0x3E9" message="$(string.yes)"/>
                 <message value="5" message="$(string.five)"/></messageTable>)xml"),
            "[Yes, 75 of them, %%2]");
}

struct Percent {
  static constexpr evtrace::event_info info{.id = 1, .message = "%1001 %%1 %b 50%{0}"};
  int n;
};
BOOST_DESCRIBE_STRUCT(Percent, (), (n))

struct Literal : evtrace::provider<Literal, Percent> {
  static constexpr evtrace::provider_info info{.name = "Literal", .eventsource_conventions = false};
};

TEST(Messages, PercentSignsInADeclaredMessageStayText) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Literal>();
  Literal::write(Percent{7});
  session.stop();
  EXPECT_EQ(decoded("t.etl", "Literal").at(0).rendering.at("Message"), "%1001 %%1 %b 50%7");
}

}  // namespace
