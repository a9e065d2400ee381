#include "harness.hpp"

namespace {
using namespace harness;

TEST(Docs, TheirCodeComesFromTheExamples) {
  const std::string examples = shell("cd " SOURCE_DIR "/examples; cat *.?pp *.c */*.cpp").out;
  int blocks = 0;
  const std::string pages = shell("cd " SOURCE_DIR "; cat README.md docs/*.md").out;
  for (const std::string_view fence : {"```cpp\n", "```c\n"}) {
    for (std::size_t at = pages.find(fence); at != std::string::npos;
         at = pages.find(fence, at), ++blocks) {
      at += fence.size();
      const std::string code = pages.substr(at, pages.find("```", at) - at);
      EXPECT_NE(examples.find(code), std::string::npos) << code;
    }
  }
  EXPECT_GT(blocks, 5);
}

TEST(Docs, TheTutorialsCommandsLeadToTheCause) {
  const outcome result = shell("sed -n 's/^    [$] //p' " SOURCE_DIR "/docs/tutorial.md | bash -e");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out,
              testing::ContainsRegex("not proof of a cause.\n[^\n]*Store/Compact files=240"));
  EXPECT_THAT(files_in("."), ElementsAre("stall.etl", "stall.html"));
}

}  // namespace
