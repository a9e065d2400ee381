#include <filesystem>

#include "decoded_trace.hpp"
#include "windows_binary.hpp"

namespace windows {
namespace {

std::string two_language_manifest(const std::string& second_culture = "de-DE") {
  return R"xml(<instrumentationManifest><instrumentation><events>
  <provider name="App" symbol="App" guid=")xml"s +
         sample_guid + R"xml(">
    <channels><channel name="App/Debug" type="Debug"/></channels>
    <keywords><keyword name="Disk" mask="4"/></keywords>
    <maps><valueMap name="Way"><map value="1" message="$(string.up)"/></valueMap></maps>
    <templates><template tid="t">
      <data name="way" inType="win:UInt8" map="Way"/>
      <struct name="all" count="way">
        <data name="size" inType="win:UInt8"/><data name="text" inType="win:AnsiString" length="size"/>
      </struct>
      <UserData><Sent xmlns="urn:app" to="at %1"><Way>%1 &amp; on</Way></Sent></UserData>
    </template></templates>
    <events>
      <event value="1" template="t" level="win:Warning" keywords="Disk" channel="App/Debug" message="$(string.sent)"/>
      <event value="2" template="t" message="$(string.sent)"/>
    </events>
  </provider>
  <messageTable><message value="7" message="$(string.fast)"/></messageTable>
  </events></instrumentation><localization>
  <resources culture="en-US"><stringTable>
    <string id="up" value="up"/><string id="sent" value="sent %1 %%7"/><string id="fast" value="fast"/>
  </stringTable></resources>
  <resources culture=")xml" +
         second_culture +
         R"xml("><stringTable><string id="up" value="hinauf"/></stringTable></resources>
  </localization></instrumentationManifest>)xml";
}

void compile_to_library() {
  write("app.man", two_language_manifest());
  tool_output({"compile", "app.man", "-o", "out"});
  link_resources("out/app.rc", "app.dll");
  windows_trace trace;
  trace.event(sample_guid, {.payload = "\1\2hi"});
  write("t.etl", trace.bytes());
}

std::string decoded_with(const std::string& import) {
  return jq("select(.provider == \"App\") | [.message, .fields]",
            tool_output({"decode", "t.etl", "--import", import, "--format", "json"}));
}

TEST(Resources, HaveAMessageTableForEachLanguageAndAreReadByLibfwevt) {
  compile_to_library();
  EXPECT_THAT(files_in("out"), testing::UnorderedElementsAre("MSG00001.bin", "MSG00002.bin",
                                                             "app.rc", "appTEMP.BIN"));
  EXPECT_EQ(read("out/app.rc"),
            "LANGUAGE 0x9,0x1\r\n1 11 \"MSG00001.bin\"\r\n1 WEVT_TEMPLATE \"appTEMP.BIN\"\r\n"
            "LANGUAGE 0x7,0x1\r\n1 11 \"MSG00002.bin\"\r\n");
  EXPECT_THAT(read("out/MSG00002.bin"),
              testing::AllOf(HasSubstr(wide("hinauf\r\n")), HasSubstr(wide("fast\r\n"))));
  // The two events have one string, and so one message.
  EXPECT_EQ(
      run_output({"python3", SOURCE_DIR "/tests/windows/read_with_libfwevt.py", "out/appTEMP.BIN",
                  "1", "2"}),
      "1 channel\n1 keyword\n1 map\n1 template\n2 event\nevent 1 0xb0000001\nevent 2 0xb0000001\n");
}

TEST(Resources, AgreeWithTheirManifestWithoutMessagesAndWithExtentsOfZero) {
  std::string text = two_language_manifest();
  text.insert(text.find("<UserData>"), R"(<data name="none" inType="win:UInt8" count="0"/>)");
  write("app.man", text);
  tool_output({"compile", "app.man", "-o", "out"});
  EXPECT_EQ(tool({"check", "out/appTEMP.BIN", "--against", "app.man"}).status, 0);
  EXPECT_EQ(tool({"check", "app.man", "--against", "out/appTEMP.BIN"}).status, 0);
  tool_output({"generate", "out/appTEMP.BIN", "-o", "app.hpp"});
  EXPECT_THAT(read("app.hpp"), HasSubstr(R"(type=\"Debug\")"));
}

TEST(Resources, MistakesInTranslationsAreToldByCheck) {
  std::string text = two_language_manifest("german");
  text.insert(text.rfind("</stringTable>"), R"(<string id="sent" value="gesendet %7"/>)");
  write("app.man", text);
  const outcome result = tool({"check", "app.man"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("'german' is unknown"),
                                         HasSubstr("lacks 1 string, such as 'fast'"),
                                         HasSubstr("'sent' inserts %7, but its event has 2")));
  EXPECT_THAT(tool({"check", "/bin/true"}).err, HasSubstr("/bin/true: error: a binary file"));
}

TEST(Resources, ServeWhereverTheirManifestDoes) {
  compile_to_library();
  EXPECT_EQ(decoded_with("app.dll"),
            R"(["sent up fast",{"way":"up","all":[{"size":2,"text":"hi"}]}])");
  EXPECT_EQ(tool_output({"decode", "t.etl", "--import", "app.dll"}),
            tool_output({"decode", "t.etl", "--import", "app.man"}));
  tool_output({"check", "app.dll", "--against", "app.man"});
  tool_output({"check", "app.man", "--against", "app.dll"});
  tool_output({"generate", "app.dll", "-o", "from_binary.hpp"});
  EXPECT_THAT(read("from_binary.hpp"), HasSubstr("enum class Way"));
  write("other.man", two_language_manifest().replace(two_language_manifest().find("mask=\"4\""), 8,
                                                     "mask=\"8\""));
  EXPECT_THAT(tool({"check", "app.dll", "--against", "other.man"}).err,
              HasSubstr("app.dll: error: event 1 version 0 (Event1) of App has changed"));
}

TEST(Resources, AreFoundInAFolderOfBinariesWithTheirMessagesApart) {
  compile_to_library();
  std::filesystem::create_directories("System32/en-US");
  write("out/templates.rc", "1 WEVT_TEMPLATE \"appTEMP.BIN\"\n");
  write("out/messages.rc", "1 11 \"MSG00001.bin\"\n");
  link_resources("out/templates.rc", "System32/APP.SYS");
  link_resources("out/messages.rc", "System32/en-US/APP.SYS.mui");
  link_resources("out/messages.rc", "System32/plain.dll");
  EXPECT_EQ(decoded_with("System32"), decoded_with("app.man"));
  EXPECT_EQ(tool({"decode", "t.etl", "--import", "System32"}).err, "");
  EXPECT_THAT(tool({"check", "System32/plain.dll"}).err,
              HasSubstr("System32/plain.dll: error: this Windows binary has no WEVT_TEMPLATE"));
}

TEST(Resources, ThatAreDamagedAreRefusedWithTheCause) {
  compile_to_library();
  const std::string whole = read("app.dll");
  const auto refusal = [](const std::string& bytes) {
    write("bad.dll", bytes);
    const outcome result = tool({"check", "bad.dll"});
    EXPECT_EQ(result.status, 1);
    return result.err;
  };
  const auto with = [&](const char* mark, std::size_t after, const std::string& bytes) {
    return std::string{whole}.replace(whole.find(mark) + after, bytes.size(), bytes);
  };
  EXPECT_THAT(refusal("MZ"), HasSubstr("bad.dll: error: it has no PE header"));
  EXPECT_THAT(refusal(whole.substr(0, whole.find("CRIM") + 8)), HasSubstr("a resource is cut off"));
  EXPECT_THAT(refusal(with("CRIM", 8, "\4")),
              HasSubstr("is of version 4, and evtrace reads 3 and 5"));
  EXPECT_THAT(refusal(with("EVNT", 0, "X")), HasSubstr("there is no EVNT at offset 0x"));
  EXPECT_THAT(refusal(with("VMAP", 16, "\xFF\xFF\xFF\xFF")), HasSubstr("is beyond its end"));
}

TEST(Resources, AreNotWrittenForAManifestWithAMistake) {
  write("app.man", two_language_manifest("xx-YY"));
  const outcome result = tool({"compile", "app.man", "-o", "out"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("app.man:23:3: error: the culture 'xx-YY' is unknown"));
  EXPECT_FALSE(std::filesystem::exists("out"));
  write("app.man", two_language_manifest("0x42F"));
  tool_output({"compile", "app.man", "-o", "out"});
  EXPECT_THAT(read("out/app.rc"), HasSubstr("LANGUAGE 0x2f,0x1"));
}

}  // namespace
}  // namespace windows
