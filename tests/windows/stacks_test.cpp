#include <fmt/ranges.h>

#include <random>

#include "decoded_trace.hpp"

namespace windows {
namespace {

constexpr const char* runtime = "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4";
constexpr const char* rundown = "a669021c-c450-4609-a035-5af59af4df18";

/// A machine that uses few ids and stack keys over and over, and knows each sample's true stack.
class busy_machine {
 public:
  busy_machine(u64 seed, std::size_t pointer_size) : trace{pointer_size}, random_{seed} {}

  void step() {
    const auto id = static_cast<std::uint32_t>(4 + 4 * pick(6));
    if (!threads_.contains(id)) return start(id);
    if (pick(30) == 0) return end(id, 2);
    pick(3) == 0 ? sample_in_user_mode(id) : sample_in_kernel(id);
  }

  /// As a circular trace does. No stack is cut in two.
  void lose_the_beginning() {
    for (auto& [id, known] : threads_) leave_kernel(id);
    trace.forget_all_so_far();
    samples.clear();
  }

  void run_down() {
    while (!threads_.empty()) end(threads_.begin()->first, 4);
    trace.image(4, 0, trace.in_kernel(0), "kernel.exe");
    for (const auto& [key, frames] : cache_) trace.kernel(walk, 36, 2, trace.pointer(key) + frames);
  }

  windows_trace trace;
  words samples;

 private:
  static constexpr u64 image_base = 0x400000;

  struct running_thread {
    std::uint32_t process = 0;
    std::string name;
    u64 user_offset = 0;  ///< While it is in the kernel.
    u64 in_kernel_since = 0;
  };

  u64 pick(u64 below) { return random_() % below; }

  void start(std::uint32_t id) {
    std::uint32_t process_id = 0;
    const auto is_taken = [&](const auto& other) { return other.second.process == process_id; };
    while (process_id == 0 || std::ranges::any_of(threads_, is_taken))
      process_id = static_cast<std::uint32_t>(100 + 4 * pick(8));
    const running_thread& made = threads_[id] = {process_id, fmt::format("p{}.exe", ++started_)};
    trace.process(1, process_id, made.name);
    trace.thread(1, process_id, id);
    trace.image(10, process_id, image_base, made.name);
  }

  void end(std::uint32_t id, u8 opcode) {
    leave_kernel(id);
    const running_thread ended = threads_.extract(id).mapped();
    trace.thread(opcode, ended.process, id);
    trace.image(opcode, ended.process, image_base, ended.name);
    trace.process(opcode, ended.process, ended.name);
  }

  /// In full, or by a key, which may push another stack out of the cache.
  void write_part(u8 keyed_opcode, u64 ticks, std::uint32_t id, const std::vector<u64>& addresses) {
    const std::string head = packed(ticks, threads_.at(id).process, id);
    const std::string frames = trace.pointers(addresses);
    if (pick(4) == 0) return static_cast<void>(trace.kernel(walk, 32, 2, head + frames));
    const u64 key = 0x100 + addresses[0] % 5;
    if (cache_.contains(key) && cache_[key] != frames)
      trace.kernel(walk, 35, 2, trace.pointer(key) + cache_[key]);
    cache_[key] = frames;
    trace.kernel(walk, keyed_opcode, 2, head + trace.pointer(key));
  }

  void leave_kernel(std::uint32_t id) {
    running_thread& known = threads_.at(id);
    if (const u64 since = std::exchange(known.in_kernel_since, 0); since != 0)
      write_part(38, since, id, {image_base + known.user_offset, image_base + 1});
  }

  void sample_in_kernel(std::uint32_t id) {
    running_thread& known = threads_.at(id);
    const u64 offset = 2 + pick(20);
    const u64 ticks = trace.sample(id, trace.in_kernel(offset));
    write_part(37, ticks, id, {trace.in_kernel(offset), trace.in_kernel(1)});
    if (known.in_kernel_since == 0) {
      known.in_kernel_since = ticks;
      known.user_offset = 2 + pick(20);
    }
    samples.push_back(fmt::format("{0} kernel.exe+{1:#x} kernel.exe+0x1 {0}+{2:#x} {0}+0x1",
                                  known.name, offset, known.user_offset));
  }

  void sample_in_user_mode(std::uint32_t id) {
    leave_kernel(id);
    const u64 offset = 2 + pick(20);
    write_part(38, trace.sample(id, image_base + offset), id,
               {image_base + offset, image_base + 1});
    samples.push_back(fmt::format("{0} {0}+{1:#x} {0}+0x1", threads_.at(id).name, offset));
  }

  std::mt19937_64 random_;
  std::map<std::uint32_t, running_thread> threads_;
  std::map<u64, std::string> cache_;
  int started_ = 0;
};

TEST(WindowsStacks, ComeBackThroughReusedIdsAndKeysAndALostBeginning) {
  for (u64 seed = 1; seed <= 6; ++seed) {
    busy_machine machine{seed, seed % 2 == 0 ? 4U : 8U};
    for (int i = 0; i < 200; ++i) machine.step();
    if (seed > 2) machine.lose_the_beginning();
    for (u64 i = setting("WINDOWS_STEPS", 1000); i > 0; --i) machine.step();
    machine.run_down();
    write("t.etl", machine.trace.bytes());
    const outcome result =
        tool({"sql", "t.etl", "--json", "--query",
              "SELECT process, stack FROM events WHERE event = 'PerfInfo/SampleProf'"});
    EXPECT_EQ(result.err, "");
    ASSERT_EQ(
        jq("[.process] + (.stack | if type == \"string\" then fromjson else . end) | join(\" \")",
           result.out),
        fmt::format("{}", fmt::join(machine.samples, "\n")))
        << "seed " << seed;
  }
}

TEST(WindowsStacks, WhoseKeysAreNeverDefinedAreCounted) {
  windows_trace trace;
  trace.kernel(walk, 38, 2, packed(trace.sample(10, 0x1234), 20U, 10U, u64{5}));
  EXPECT_EQ(shown(trace, "Sample", ".stack"), R"([{"address":"0x1234"}])");
  EXPECT_THAT(tool({"decode", "t.etl"}).err, HasSubstr("1 part of a stack is left out"));
}

TEST(WindowsStacks, FindADriverWhicheverProcessLoadedIt) {
  windows_trace trace;
  trace.thread(3, 20, 10);
  trace.image(10, 4, trace.in_kernel(0x1000), "late.sys");
  trace.sample(10, trace.in_kernel(0x1010));
  EXPECT_EQ(shown(trace, "Sample", ".stack[0].module"), "late.sys");
}

TEST(WindowsStacks, NameTheProcessOfAThreadThatNothingElseDoes) {
  windows_trace trace;
  trace.kernel(walk, 32, 2, packed(trace.sample(10, 0x1234), 20U, 10U, u64{0x1234}));
  EXPECT_EQ(shown(trace, "Sample", ".pid"), "20");
}

TEST(WindowsStacks, DoNotTakeTheUserPartOfALaterStayInTheKernel) {
  windows_trace trace;
  const u64 inner = trace.in_kernel(1);
  trace.kernel(walk, 32, 2, packed(trace.sample(10, inner), 20U, 10U, inner));
  trace.kernel(walk, 32, 2, packed(trace.sample(10, inner), 20U, 10U, inner, u64{0x10}));
  trace.kernel(walk, 32, 2, packed(trace.sample(10, 0x20), 20U, 10U, u64{0x20}));
  EXPECT_EQ(shown(trace, "Sample", ".stack | length"), "1\n2\n1");
}

TEST(WindowsStacks, HaveTheMethodsThatDotNetHadThereThen) {
  windows_trace trace;
  const auto method = [&](const char* provider, u16 id, u64 start, const std::string& name) {
    trace.event(provider, {.id = id,
                           .payload = packed(u64{1}, u64{2}, start, 0x100U, 0U, 0U,
                                             wide("App.Type"), wide(name), wide("void ()"))});
  };
  const auto allocate = [&] {
    trace.event(runtime, {.id = 10});
    trace.event(runtime,
                {.id = 82, .payload = packed(0U, 3U, trace.pointers({0x1010, 0x2010, 0x3010}))});
  };
  allocate();
  method(runtime, 144, 0x1000, "Unloaded");
  method(runtime, 143, 0x1000, "Jitted");
  allocate();
  method(rundown, 144, 0x1000, "Jitted");
  method(rundown, 144, 0x2000, "Precompiled");
  trace.image(4, 20, 0x2000, "C:\\App.ni.dll");
  EXPECT_EQ(
      shown(trace, "Event10", ".stack | map(.function // .offset) | join(\" \")"),
      "App.Type.Unloaded App.Type.Precompiled 0x1010\nApp.Type.Jitted App.Type.Precompiled 0x1010");
  EXPECT_THAT(tool_output({"decode", "t.etl", "--format", "text"}),
              HasSubstr("    App.Type.Jitted\n    App.Type.Precompiled at App.ni.dll+0x10\n"));
}

TEST(WindowsStacks, AreFoldedByProcessWithoutTheIdleAndOtherEvents) {
  windows_trace trace;
  trace.process(3, 20, "a;b.exe");
  trace.thread(3, 20, 10);
  trace.image(3, 20, 0x1000, "app.exe");
  trace.kernel(
      walk, 32, 2,
      packed(trace.kernel_by(20, 10, disk, 12, 2, trace.pointer(1)), 20U, 10U, u64{0x1005}));
  for (const std::uint32_t id : {10U, 0U, 10U}) trace.sample(id, 0x1001);
  write("t.etl", trace.bytes());
  EXPECT_EQ(tool_output({"export", "t.etl", "--format", "folded", "-o", "-"}),
            "a:b.exe (20);app.exe+0x1 2\n");
  EXPECT_EQ(
      tool_output({"export", "t.etl", "--format", "folded", "-o", "-", "--event", "DiskIo/*"}),
      "MSNT_SystemTrace/DiskIo/ReadInit;app.exe+0x5 1\n");
}

}  // namespace
}  // namespace windows
