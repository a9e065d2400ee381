#include <filesystem>

#include "harness.hpp"
#include "manifest/resources/manifest_files.hpp"
#include "windows_binary.hpp"

namespace {
using namespace harness;

const std::string of_mc = REFERENCE_DIR "/corpus/resources/";
const std::string compiled_by_mc = REFERENCE_DIR "/corpus/descriptors/";

words names_compiled_by_mc() {
  words names;
  for (const std::string& file : files_in(compiled_by_mc)) {
    if (file.ends_with(".man")) names.push_back(std::filesystem::path{file}.stem());
  }
  EXPECT_EQ(names.size(), 8);
  return names;
}

/// A line for each event.
words events_in(const std::string& path) {
  words lines;
  for (const auto& owner : evtrace::model::read_manifest(path).providers) {
    for (const auto& event : owner.events) {
      lines.push_back(fmt::format("{} {} {} {} {} {} {} {}", evtrace::to_string(owner.id),
                                  event.descriptor.id, event.descriptor.version, event.name,
                                  event.message, event.shown.level, event.shown.task,
                                  event.shown.opcode));
    }
  }
  std::ranges::sort(lines);
  return lines;
}

TEST(ReferenceResources, AreWrittenAsMcWroteThem) {
  for (const std::string& name : names_compiled_by_mc()) {
    tool_output({"compile", compiled_by_mc + name + ".man", "-o", name});
    EXPECT_TRUE(read(name + "/" += name + "TEMP.BIN") == read(of_mc + name + ".wevt.v5.bin"))
        << name;
    const bool has_messages = name != "TypeMangling";
    EXPECT_EQ(std::filesystem::exists(name + "/MSG00001.bin"), has_messages);
    EXPECT_TRUE(!has_messages || read(name + "/MSG00001.bin") == read(of_mc + name + ".msg.bin"))
        << name;
  }
}

TEST(ReferenceResources, GiveBackTheirManifestsEventsAndTemplates) {
  for (const std::string& name : names_compiled_by_mc()) {
    const std::string stem = of_mc + name;
    write("mc.rc", fmt::format("1 WEVT_TEMPLATE \"{}.wevt.v5.bin\"\n{}", stem,
                               name != "TypeMangling" ? "1 11 \"" + stem + ".msg.bin\"\n" : ""));
    link_resources("mc.rc", "mc.dll");
    // mc.exe takes a count or length of 0 for none.
    write("mc.man",
          shell_output("sed -E 's/ (count|length)=\"0\"//g' " + compiled_by_mc += name + ".man"));
    tool_output({"check", "mc.dll", "--against", "mc.man"});
    EXPECT_EQ(events_in("mc.dll"), events_in("mc.man")) << name;
  }
}

TEST(ReferenceResources, OfVersion3AreReadFromARealLibrary) {
  const std::string manifest = REFERENCE_DIR "/corpus/manifests/uiforetw.man";
  tool_output({"check", of_mc + "uiforetw.dll", "--against", manifest});
  EXPECT_EQ(events_in(of_mc + "uiforetw.dll"), events_in(manifest));
  EXPECT_EQ(events_in(manifest).size(), 30);
}

}  // namespace
