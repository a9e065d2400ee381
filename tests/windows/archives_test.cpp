#include "decoded_trace.hpp"

namespace windows {
namespace {

void zip(const std::string& archive, const std::string& files) {
  ASSERT_EQ(shell("python3 -m zipfile -c " + archive + " " + files).status, 0);
}

std::string long_trace() {
  windows_trace trace;
  for (std::uint32_t i = 0; i < 20'000; ++i) trace.sample(i * 7919, i * 104729);
  return trace.bytes();
}

TEST(Archives, GiveAllTheirTracesAlsoThroughAPipe) {
  windows_trace names;
  names.process(4, 20, "app.exe");
  windows_trace events;
  events.event(sample_guid, {});
  write("a.kernel.etl", names.bytes());
  write("A.ETL", events.bytes());
  write("LogFile.txt", "text");
  zip("a.etl.zip", "a.kernel.etl LogFile.txt A.ETL");
  const std::string unpacked = tool_output({"decode", "a.kernel.etl", "A.ETL"});
  EXPECT_EQ(tool_output({"decode", "a.etl.zip"}), unpacked);
  EXPECT_EQ(shell_output("cat a.etl.zip | evtrace decode -"), unpacked);
  EXPECT_EQ(jq(".files", tool_output({"summary", "a.etl.zip", "--json"})),
            R"(["a.etl.zip/a.kernel.etl","a.etl.zip/A.ETL"])");
}

TEST(Archives, ThatHoldNoTraceOrTooMuchAreRefused) {
  const auto refusal = [](const std::string& archive) {
    const outcome result = tool({"decode", archive});
    EXPECT_EQ(result.status, 1);
    return result.err;
  };
  write("x.txt", "text");
  zip("none.zip", "x.txt");
  EXPECT_EQ(refusal("none.zip"), "evtrace: none.zip: this zip archive holds no .etl file\n");
  write("empty.zip", "PK\5\6" + std::string(18, '\0'));
  EXPECT_THAT(refusal("empty.zip"), HasSubstr("holds no .etl file"));
  write("x.etl", "text");
  zip("text.zip", "x.etl");
  EXPECT_THAT(refusal("text.zip"), HasSubstr("text.zip/x.etl: not an .etl trace: it is text"));
  write("cut.zip", read("text.zip").substr(0, 60));
  // libzip 1.11 knows a cut file, and has its own words for it.
  EXPECT_THAT(
      refusal("cut.zip"),
      testing::ContainsRegex(
          "cut.zip: cannot read this zip archive: (its end is missing|Possibly truncated)"));
  write("claim.py",
        "import zipfile\nwith zipfile.ZipFile('huge.zip', 'w') as z:\n"
        "  z.writestr('x.etl', 'x')\n  z.filelist[0].file_size = 33 << 30\n");
  run_output({"python3", "claim.py"});
  EXPECT_THAT(refusal("huge.zip"), HasSubstr("holds more than 64 traces or 32 GiB"));
}

TEST(Archives, NameTheLibraryThatTheyNeedIfItCannotBeLoaded) {
  write("t.zip", "PK\5\6" + std::string(18, '\0'));
  write("libzip.so.4", "");
  write("libzip.so.5", "");
  const outcome result = shell("LD_LIBRARY_PATH=. evtrace summary t.zip");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("reading a zip archive needs libzip.so"));
}

TEST(Archives, PassOverAnEmptyTrace) {
  windows_trace trace;
  trace.event(sample_guid, {});
  write("a.etl", "");
  write("b.etl", trace.bytes());
  zip("t.zip", "a.etl b.etl");
  const outcome result = tool({"decode", "t.zip"});
  EXPECT_EQ(result.out, tool_output({"decode", "b.etl"}));
  EXPECT_THAT(result.err, HasSubstr("t.zip/a.etl: it is empty"));
}

TEST(Archives, ThatAreDamagedGiveWhatIsWhole) {
  write("t.etl", long_trace());
  zip("t.zip", "t.etl");
  const std::string whole = read("t.zip");
  const std::size_t size_in_directory = whole.rfind("PK\1\2") + 24;
  for (const std::string& damaged :
       {std::string{whole}.replace(whole.size() * 3 / 4, 64, 64, '\xFF'),
        std::string{whole}.replace(size_in_directory, 4, packed(300'000U))}) {
    write("t.zip", damaged);
    const outcome result = tool({"summary", "t.zip", "--json"});
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, testing::ContainsRegex(
                                "t.zip/t.etl: offset 0x[0-9a-f]+: cannot unpack any further"));
    EXPECT_EQ(jq(".events > 5000", result.out), "true");
  }
}

}  // namespace
}  // namespace windows
