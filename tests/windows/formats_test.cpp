#include "harness.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;
using namespace std::string_literals;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u64 = std::uint64_t;

/// What jq makes of each record after the header.
std::string seen(const std::vector<std::string>& records, const std::string& filter,
                 words options = {}) {
  write("t.etl", build_trace({{records}}));
  options.insert(options.begin(), {"decode", "t.etl", "--format", "json"});
  const std::string lines = tool_output(options);
  return jq(filter, lines.substr(lines.find('\n')));
}

words with_template(const std::string& fields, const std::string& message = "") {
  write(
      "x.man",
      R"(<assembly><instrumentation><events><provider name="P" symbol="P" guid=")" +
          std::string{sample_guid} +
          R"x("><events><event value="1" template="t" message="$(string.m)"/></events><templates><template tid="t">)x" +
          fields +
          R"(</template></templates></provider></events></instrumentation><localization><resources><stringTable><string id="m" value=")" +
          message + R"("/></stringTable></resources></localization></assembly>)");
  return {"--import", "x.man"};
}

std::string tracelogging_event(const std::string& fields, const std::string& payload) {
  const std::string schema = "\x80\0Event\0"s + fields;
  return event_record(
      {.id = 0,
       .payload = payload,
       .items = {{12, "\6\0Pro\0"s}, {11, packed(static_cast<u16>(schema.size() + 2), schema)}}});
}

TEST(WindowsFormats, EveryKindOfRecordHeaderIsRead) {
  const std::string classic =
      packed(u8{7}, u8{4}, u16{1}, 10U, 20U, u64{4}, sample_guid_bytes(), u64{0});
  EXPECT_EQ(
      seen({kernel_record(0x04, 0x01, 10, 2, packed(10U, 20U, u64{1}, u8{0xA1})),
            kernel_record(0x11, 0x0F, 46, 0x0102, packed(u64{2}, u64{99}, u8{0xA2})),
            kernel_record(0x01, 0x7E, 200, 2, packed(10U, 20U, u64{3}, u64{0}, u8{0xA3})),
            packed(u16{49}, u8{0x0A}, u8{0xC0}, classic, u8{0xA4}),
            packed(u16{73}, u8{0x15}, u8{0xC0}, classic, 5U, 6U, sample_guid_bytes(), u8{0xA5}),
            packed(u16{17}, u8{0}, u8{0x90}, u16{12}, u16{0x05}, 3U, 9U, u8{0xA6})},
           "[.event, .time[23:27], .payload] | join(\" \")"),
      "DiskIo/Read 0001 A1\nPerfInfo/SampleProf 0002 A2\nGroup0x7e/200 0003 A3\nOpcode7 0004 "
      "A4\nOpcode7 0004 A5\nEvent12 0004 A6");
  EXPECT_THAT(tool_output({"decode", "t.etl"}),
              testing::AllOf(HasSubstr("<Provider />"), HasSubstr("<InstanceID>5</InstanceID>"),
                             HasSubstr("<SequenceNumber>3<")));
}

TEST(WindowsFormats, KernelRecordsNameProcessesAndThreads) {
  const std::string by_kernel = packed(0U, 0U, u64{1}, u64{0});
  const std::string sid = "\1\1\0\0\0\0\0\5\x12\0\0\0"s;
  const std::string process = packed(u64{0xFFF0}, 20U, 4U, 1U, 259, u64{0}, 0U, u64{1}, u64{0}, sid,
                                     "app.exe\0"s, wide("app -x"), wide(""), wide(""));
  const std::string thread = packed(20U, 10U, std::string(7 * 8 + 8, '\0'), wide("worker"));
  EXPECT_EQ(
      seen({kernel_record(2, 3, 3, 4, by_kernel + process),
            kernel_record(2, 5, 1, 3, by_kernel + thread), event_record({})},
           "[.fields.UserSID, .fields.CommandLine, .process, .thread, .payload] | map(values)"),
      "[\"S-1-5-18\",\"app -x\",\"app.exe\"]\n[\"app.exe\",\"worker\"]\n[\"app.exe\",\"worker\"]");
}

TEST(WindowsFormats, ManifestTypesLengthsAndStructsAreRead) {
  const words import = with_template(R"(
    <data name="n" inType="win:UInt8"/><data name="sized" inType="win:UnicodeString" length="n"/>
    <data name="fixed" inType="win:AnsiString" length="4"/><data name="at" inType="win:Pointer"/>
    <data name="day" inType="win:SYSTEMTIME"/><data name="who" inType="win:SID"/>
    <data name="peer" inType="win:Binary" outType="win:SocketAddress" length="8"/>
    <data name="hr" inType="win:Int32" outType="win:HResult"/><data name="yes" inType="win:UInt8" outType="xs:boolean"/>
    <struct name="s" count="n"><data name="k" inType="win:UInt8"/><data name="b" inType="win:Binary" length="k"/>
      <data name="c" inType="win:Int8" count="n"/></struct>)",
                                     "%2!s!%n%%%t%9 %s %42%0 gone");
  const std::string payload =
      packed(u8{2}, "h\0i\0"s, "\xE9\0zz"s, 0xABCDU,
             std::array<u16, 8>{2026, 9, 3, 30, 13, 30, 0, 7}, "\1\1\0\0\0\0\0\5\x12\0\0\0"s,
             "\2\0\0\x50\xC0\0\2\1"s, 0x80070005U, u8{1}, "\1\xAA\1\xFF\0\3\4"s);
  EXPECT_EQ(
      seen({event_record({.payload = payload, .type = 0x12})}, ".fields, .message", import),
      R"({"n":2,"sized":"hi","fixed":"é","at":"0xABCD","day":"2026-09-30T13:30:00.007Z","who":"S-1-5-18","peer":"192.0.2.1:80",)"
      R"("hr":"0x80070005","yes":true,"s":[{"k":1,"b":"0xAA","c":[1,-1]},{"k":0,"b":"","c":[3,4]}]})"
      "\nhi\n%\ttrue s %42");
}

TEST(WindowsFormats, AnUnknownFieldTypeCostsOnlyTheFieldsFromThereOn) {
  const words import = with_template(
      R"(<data name="a" inType="win:UInt8"/><data name="b" inType="win:Quaternion"/>)");
  EXPECT_EQ(seen({event_record({.payload = "\1\2"}), tracelogging_event("a\0\4b\0\x1F"s, "\1\2")},
                 "[.fields.a, .missing_from, .payload]", import),
            "[1,\"b\",\"02\"]\n[1,\"b\",\"02\"]");
  EXPECT_THAT(tool({"decode", "t.etl", "--import", "x.man"}).err,
              testing::AllOf(HasSubstr("x.man:1:"), HasSubstr("win:Quaternion"),
                             HasSubstr("first at t.etl: offset 0x1048")));
}

TEST(WindowsFormats, ACountCannotAskForMoreValuesThanItsEventCouldHold) {
  const words import = with_template(
      R"(<data name="n" inType="win:UInt32"/><struct name="s" count="n"><data name="e" inType="win:Binary" length="0" count="n"/></struct>)");
  EXPECT_EQ(seen({event_record({.payload = packed(0xFFFFFFFFU)})}, ".missing_from", import), "s");
}

TEST(WindowsFormats, TraceLoggingShapesTagsAndNestedStructsAreRead) {
  const std::string fields = "fixed\0\x24\2\0"s + "list\0\x46"s + "tagged\0\x88\x84\x81\1"s +
                             "custom\0\x6E\1\0x"s + "outer\0\xD8\2"s + "inner\0\x98\1"s +
                             "t\0\x17"s + "z\0\3"s;
  EXPECT_EQ(
      seen({tracelogging_event(fields, "\1\2"s + "\1\0\7\0"s + "\xFF\0\0\0"s + "\1\0\xEE"s +
                                           "\1\0"s + "\2\0hi\xFE"s)},
           "[.provider, .event, .fields]"),
      R"(["Pro","Event",{"fixed":[1,2],"list":[7],"tagged":"0xFF","custom":"0xEE","outer":[{"inner":{"t":"hi"},"z":-2}]}])");
}

TEST(WindowsFormats, ExtendedItemsAndStringOnlyEventsReachTheXml) {
  write("t.etl",
        build_trace(
            {{{event_record({.payload = wide("just text"),
                             .items = {{1, sample_guid_bytes()}, {99, "abc"}, {3, packed(2U)}},
                             .flags = 4})}}}));
  EXPECT_THAT(tool_output({"decode", "t.etl"}),
              testing::AllOf(HasSubstr("RelatedActivityID=\""s + sample_guid),
                             HasSubstr("SessionID=\"2\""), HasSubstr("\t<Data>just text</Data>")));
}

TEST(WindowsFormats, AWrappedCircularFileAndAnotherFileMergeByTime) {
  const auto at = [](u16 ticks) { return event_record({.id = ticks, .ticks = ticks}); };
  write("a.etl",
        build_trace({{{at(5), at(8)}, 0, 9}, {{at(2), at(7)}, 3, 8}, {{at(1), at(4)}, 0, 7}}, 2) +
            std::string(8192, '\0'));
  write("b.etl", build_trace({{{at(3), at(6)}}}));
  EXPECT_EQ(jq(".id", tool_output({"decode", "a.etl", "b.etl", "--format", "json"})),
            "0\n0\n1\n2\n3\n4\n5\n6\n7\n8");
}

TEST(WindowsFormats, AManifestAtTheEndOfATraceServesTheEventsBeforeIt) {
  with_template(R"(<data name="a" inType="win:UInt8"/>)");
  std::string manifest =
      event_record({.id = 0xFFFE, .payload = "\1\1\0\x5B\1\0\0\0"s + read("x.man"), .ticks = 2});
  manifest.replace(0x2D, 3, "\xFE\xFE\xFF");
  EXPECT_EQ(seen({event_record({.payload = "\7"}), manifest}, ".fields.a"), "7\nnull");
}

TEST(WindowsFormats, AFormatFileGivesAMessageItsTextHoweverItWasSaved) {
  write("clean.tmf",
        "// comment\n04030201-0605-0807-090a-0b0c0d0e0f10 mod // SRC=a.c MJ=Big MN=\n"
        "#typev a_c42 10 \"%0%!FUNC!: %10!-4s!|%11!hx!|%12!s! 5%% by %8\" //   "
        "LEVEL=TRACE_LEVEL_ERROR FLAGS=IO FUNC=Open\n"
        "{\nname, ItemPWString -- 10\nf(a, b), ItemShort -- 11\nmode, ItemSetByte(r,w) -- 12\n}\n");
  const std::string message = packed(u16{47}, u8{0}, u8{0x90}, u16{10}, u16{0xAA},
                                     sample_guid_bytes(), u64{1}, 10U, 20U, "\2\0x\0\xFE\xFF\7"s);
  for (const std::string conversion :
       {"cat", "iconv -t UTF-16", "sed 's/$/\\r/'", "sed '1s/^/\\xEF\\xBB\\xBF/'"}) {
    shell_output("mkdir -p formats; <clean.tmf " + conversion +
                 " >formats/04030201-0605-0807-090A-0B0C0D0E0F10.TMF");
    EXPECT_EQ(seen({message}, "[.message, .level, .line, .function]", {"--tmf", "formats"}),
              R"(["Open: x   |fffe|[r,w,0x4] 5% by 20",2,42,"Open"])")
        << conversion;
  }
  const outcome without = tool({"decode", "t.etl"});
  EXPECT_THAT(without.out,
              HasSubstr("<Message>Unknown( 10): GUID=04030201-0605-0807-090a-0b0c0d0e0f10 (No "
                        "Format Information found).</Message>"));
  EXPECT_THAT(without.err, HasSubstr("--tmf"));
  write("bad.tmf", "\nnonsense\n");
  EXPECT_THAT(tool({"decode", "t.etl", "--tmf", "bad.tmf"}).err,
              HasSubstr("bad.tmf:2: expected a message GUID"));
}

}  // namespace
