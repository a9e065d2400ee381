// Interrupts writes at each of their instructions in turn, with the processor's trap flag.
//
//   kill   a child for each instruction dies there; prints "writer writes-that-returned" for each
//   nest   the handler writes at every instruction; prints how many writes were attempted
//   stop   stops the process in the middle of a write
//   spoil  overwrites the records in its own chunk

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <thread>

#include "test_events.hpp"

namespace {

void (*at_each_instruction)() = nullptr;
std::atomic<std::uint64_t> steps = 0;
std::uint64_t fatal_step = 0;

[[gnu::noinline]] void flip_trap_flag() {
  asm volatile(
      "lea -128(%%rsp), %%rsp; pushfq; xorq $0x100, (%%rsp); popfq; lea 128(%%rsp), %%rsp" ::
          : "memory", "cc");
}

/// A usual write, one that states an activity, and one that needs a new chunk of 4 KiB.
void write_three_ways(std::uint32_t writer, std::atomic<std::uint64_t>& returned) {
  write_numbered(writer, 1, returned++);
  Tests::write(Between{1, std::string(3870, 'x'), 2});
  Tests::write(Between{1, std::string(3590, 'x'), 2});
  const evtrace::guid activity = evtrace::new_activity_id();
  flip_trap_flag();
  for (int way = 0; way < 3; ++way, ++returned) {
    if (way == 1) evtrace::detail::exchange_activity(activity);
    Tests::write(Numbered{writer, returned, text_for(returned)},
                 way == 2 ? activity : evtrace::guid{});
    write_numbered(writer, 1, ++returned);
  }
  flip_trap_flag();
}

void kill_at_each_instruction(std::uint64_t stride) {
  at_each_instruction = [] {
    if (++steps == fatal_step) kill(getpid(), SIGKILL);
  };
  auto& returned = *static_cast<std::atomic<std::uint64_t>*>(
      mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (int status = 1; status != 0;) {
    fatal_step += stride;
    returned = 0;
    if (fork() == 0) {
      write_three_ways(static_cast<std::uint32_t>(fatal_step), returned);
      _exit(0);
    }
    wait(&status);
    std::printf("%lu %lu\n", fatal_step, returned.load());
  }
}

void write_at_each_instruction() {
  // On a new thread, whose first write is then a handler's.
  at_each_instruction = [] { write_numbered(1, 1, steps++); };
  std::atomic<std::uint64_t> returned = 0;
  std::thread{[&] {
    static_cast<void>(std::raise(SIGTRAP));
    write_three_ways(0, returned);
  }}.join();
  std::printf("%lu\n", steps + returned);
}

void stop_inside_a_write() {
  at_each_instruction = [] {
    if (evtrace::detail::usual_lane().seat->busy == 0 || ++steps != 1) return;
    std::ignore = write(STDOUT_FILENO, "stopping\n", 9);
    static_cast<void>(std::raise(SIGSTOP));
  };
  std::atomic<std::uint64_t> returned = 0;
  write_three_ways(0, returned);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  static_cast<void>(
      std::signal(SIGTRAP, [](int) { at_each_instruction(); }));  // NOLINT(bugprone-signal-handler)
  const std::string_view mode = argv[1];
  if (mode == "kill") kill_at_each_instruction(std::stoul(argv[2]));
  if (mode == "nest") write_at_each_instruction();
  if (mode == "stop") stop_inside_a_write();
  if (mode == "spoil") {
    write_numbered(7, 100);
    std::memset(evtrace::detail::usual_lane().chunk + 1000, 0xAB, 1000);
    write_numbered(7, 5000, 100);
  }
}
