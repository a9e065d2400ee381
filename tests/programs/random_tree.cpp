// Writes a random tree of spans across threads and processes, and prints "parent child" for each.
// Usage: random_tree SEED

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <evtrace/evtrace.hpp>
#include <random>
#include <thread>

namespace {

struct Node {
  static constexpr evtrace::span_info info{.id = 1};
  std::string_view path;
};
BOOST_DESCRIBE_STRUCT(Node, (), (path))

struct PairStart {
  static constexpr evtrace::event_info info{
      .id = 3, .task = {"Pair", 9}, .opcode = evtrace::opcode::start};
  std::string_view path;
};
BOOST_DESCRIBE_STRUCT(PairStart, (), (path))

struct PairStop {
  static constexpr evtrace::event_info info{
      .id = 4, .task = {"Pair", 9}, .opcode = evtrace::opcode::stop};
};

struct Trees : evtrace::provider<Trees, Node, PairStart, PairStop> {
  static constexpr evtrace::provider_info info{.name = "Trees"};
};

constexpr std::size_t longest_path = 5;

void fill(const std::string& seed, const std::string& path, bool is_pair = false);

void in_another_process(std::string seed, std::string path) {
  std::string program = "/proc/self/exe";
  std::string header = evtrace::current_traceparent();
  const std::array<char*, 5> arguments{program.data(), seed.data(), path.data(), header.data()};
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0)
    std::abort();
}

/// It ends on a third thread.
std::jthread on_other_threads(const std::string& seed, const std::string& path) {
  return std::jthread{[seed, path, span = Trees::start_async(Node{path})]() mutable {
    {
      const evtrace::activity_scope inside{span.id()};
      fill(seed, path);
    }
    std::thread{[&] { span.stop(); }}.join();
  }};
}

void fill(const std::string& seed, const std::string& path, bool is_pair) {
  EVTRACE_EVENT(Trees, info, "Inside", path);
  const std::string entropy = seed + path;
  std::seed_seq sequence(entropy.begin(), entropy.end());
  std::mt19937 random{sequence};
  const auto children = path.size() == longest_path ? 0 : path.size() == 1 ? 4 : random() % 4;
  std::vector<std::jthread> threads;
  for (unsigned i = 0; i < children; ++i) {
    const std::string child = path + std::to_string(i);
    dprintf(STDOUT_FILENO, "%s %s\n", path.c_str(), child.c_str());
    // A pair has no activity that work elsewhere could name as its parent.
    switch (random() % (is_pair ? 3 : 6)) {
      case 0: {
        const auto span = Trees::start(Node{child});
        fill(seed, child);
        break;
      }
      case 1: {
        EVTRACE_SPAN(Trees, info, "Line", evtrace::named<"path">(child));
        fill(seed, child);
        break;
      }
      case 2:
        Trees::write(PairStart{child});
        fill(seed, child, true);
        Trees::write(PairStop{});
        break;
      case 3: in_another_process(seed, child); break;
      default: threads.push_back(on_other_threads(seed, child));
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc == 4 ? argv[2] : "r";
  const auto span = Trees::start(Node{path}, argc == 4 ? argv[3] : nullptr);
  fill(argv[1], path);
  return 0;
} catch (const std::exception&) {
  return 1;
}
