#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "harness.hpp"
#include "sdk/shm/version.hpp"

namespace harness {

std::string built(const std::string& name) { return BUILD_DIR "/" + name; }

const char* end_of_readable_memory() {
  const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  EXPECT_EQ(mprotect(pages + size, size, PROT_NONE), 0);
  return std::fill_n(pages, size, 'x');
}

std::string read(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream{path}.rdbuf();
  return content.str();
}

void write(const std::string& path, const std::string& content) { std::ofstream{path} << content; }

std::string control_file() { return std::string{evtrace::detail::control_file_name().view()}; }

std::string runtime_folder() { return std::getenv("EVTRACE_DIR"); }

words files_in(const std::string& folder) {
  words names;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    if (!entry.path().filename().string().starts_with('.'))
      names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

namespace {

class scratch_folders : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    setenv("EVTRACE_DIR", mkdtemp(runtime_.data()), 1);
    setenv("PATH",
           (built("tests/emulated:") + built("bin:") + built("tests:") + built("examples:") +
            built("examples/manifest_first:") + std::getenv("PATH"))
               .c_str(),
           1);
  }

  void OnTestStart(const testing::TestInfo& /*test*/) override {
    work_ = built("tests/scratch-XXXXXX");
    std::filesystem::current_path(mkdtemp(work_.data()));
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    // A test that fails halfway leaves its collectors behind.
    if (test.result()->Failed())
      std::ignore = shell(
          "evtrace list --json | jq '.[] | select(.state != \"dead\").pid' | grep -vx $PPID | "
          "xargs -r kill -KILL");
    std::filesystem::current_path("..");
    std::filesystem::remove_all(work_);
  }

  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override {
    std::filesystem::remove_all(runtime_);
  }

  std::string runtime_ = "/dev/shm/evtrace-test-XXXXXX";
  std::string work_;
};

}  // namespace
}  // namespace harness

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new harness::scratch_folders);
  return RUN_ALL_TESTS();
}
