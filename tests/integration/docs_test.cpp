#include "harness.hpp"

namespace {
using namespace harness;

TEST(Docs, TheirCodeComesFromTheExamples) {
  const std::string examples = shell("cd " SOURCE_DIR "/examples; cat *.?pp */*.cpp").out;
  int blocks = 0;
  const std::string pages = shell("cd " SOURCE_DIR "; cat README.md docs/*.md").out;
  for (std::size_t at = pages.find("```cpp\n"); at != std::string::npos;
       at = pages.find("```cpp\n", at), ++blocks) {
    at += 7;
    const std::string code = pages.substr(at, pages.find("```", at) - at);
    EXPECT_NE(examples.find(code), std::string::npos) << code;
  }
  EXPECT_GT(blocks, 5);
}

}  // namespace
