// Writes at awkward moments, and from awkward places. Its first argument says which.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <latch>
#include <map>
#include <semaphore>
#include <thread>
#include <vector>

#include "test_events.hpp"

namespace {

void pause_for_a_line() {
  std::cout << "paused\n" << std::flush;
  std::cin.ignore(1);
}

/// Returns how many events and statements it has attempted.
std::uint64_t write_until_enabled() {
  std::uint64_t attempts = 0;
  // The question counts as an attempt while the answer is no.
  for (; !Tests::enabled<Numbered>(); ++attempts) usleep(1000);
  return attempts;
}

void lack_descriptors_at_first(bool write_again) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit none{0, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  write_numbered(0, 2);
  EVTRACE_LOG(Tests, info, "missed");
  Tests::write(SecondVerbose{});
  setrlimit(RLIMIT_NOFILE, &limit);
  if (!write_again) return;
  std::cout << write_until_enabled() << '\n';
  write_numbered(1, 10);
}

void lack_descriptors_and_fork() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit none{0, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none);
  write_numbered(0, 10);
  if (fork() == 0) write_numbered(1, 1000);
  wait(nullptr);
  setrlimit(RLIMIT_NOFILE, &limit);
}

[[gnu::noinline]] void write_first_from_vfork() {
  if (vfork() == 0) {  // NOLINT(bugprone-unsafe-functions)
    write_numbered(1, 1);
    _exit(0);
  }
  wait(nullptr);
  write_numbered(0, 2);
  std::thread{write_numbered, 2, 1, 0}.join();
  std::cout << getpid() << '\n';
}

void in_a_child(void (*work)()) {
  if (fork() == 0) {
    work();
    _exit(0);
  }
  wait(nullptr);
}

void fork_storm() {
  for (std::uint32_t writer = 1; writer <= 1000; ++writer) {
    if (fork() == 0) {
      write_numbered(writer, 5);
      _exit(0);
    }
    if (writer > 8) wait(nullptr);
  }
  while (wait(nullptr) > 0) {
  }
}

/// Each of 42 processes runs 200 threads at once, and lives on after them.
void leave_ended_threads(std::uint32_t process = 0) {
  if (process == 42) return;
  std::latch all_have_written{200};
  std::vector<std::thread> threads(200);
  for (std::uint32_t writer = process * 200; std::thread & thread : threads) {
    thread = std::thread{[&all_have_written, id = writer++] {
      write_numbered(id, 1);
      all_have_written.arrive_and_wait();
    }};
  }
  for (std::thread& thread : threads) thread.join();
  if (fork() == 0) {
    leave_ended_threads(process + 1);
    _exit(0);
  }
  wait(nullptr);
}

/// At each line, one more thread writes once and then idles.
void add_idle_threads() {
  for (std::uint32_t writer = 0; std::cin.ignore(1) && !std::cin.eof(); ++writer) {
    static std::binary_semaphore written{0};
    std::thread{[writer] {
      write_numbered(writer, 1);
      written.release();
      pause();
    }}.detach();
    written.acquire();
    std::cout << "thread " << writer << '\n' << std::flush;
  }
  _exit(0);
}

/// As where the clock source is not the cycle counter.
void use_the_boot_clock() {
  write_numbered(0, 2);
  evtrace::detail::lane& lane = evtrace::detail::usual_lane();
  lane.quick_set = 0;
  lane.holder = evtrace::detail::ready_mark(lane);
  write_numbered(0, 20'000, 2);
}

/// Passes for 300,000 threads, which would take long to start.
void write_under_many_ids() {
  write_numbered(0, 2);
  evtrace::detail::lane& lane = evtrace::detail::usual_lane();
  for (std::uint32_t number = 2; number < 300'000; ++number) {
    evtrace::detail::program_memo.state->thread_id = number;
    lane.introduced = false;
    lane.limit = 0;
    write_numbered(0, 1, number);
  }
}

struct WorkStart {
  static constexpr evtrace::event_info info{.id = 1};
};
struct WorkStop {
  static constexpr evtrace::event_info info{.id = 2};
};
struct Tenth {
  static constexpr evtrace::event_info info{.id = 10};
};
struct Odd : evtrace::provider<Odd, WorkStart, WorkStop, Tenth> {
  static constexpr evtrace::provider_info info{.name = "Odd"};
};

/// Request n writes the numbers 0 to 4 as writer n: itself, from a child, from a child that names
/// no parent, from a child on another thread, and from another process.
void serve_requests() {
  std::vector<evtrace::guid> requests;
  for (std::uint32_t request = 1; request <= 400; ++request) {
    const evtrace::activity_scope top;
    requests.push_back(top.id());
    write_numbered(request, 1, 0);
    Odd::write(Tenth{}, requests.front());  // A link, which makes it nobody's child.
    for (const std::uint64_t number : {1U, 2U}) {
      const evtrace::activity_scope child;
      if (number == 1) Odd::write(WorkStart{}, child.parent());
      write_numbered(request, 1, number);
    }
    std::thread{[&] {
      const evtrace::activity_scope child;
      Odd::write(WorkStart{}, top.id());
      write_numbered(request, 1, 3);
    }}.join();
  }
  write_numbered(0, 100);
  if (fork() == 0) {
    for (std::uint32_t request = 0; const evtrace::guid& id : requests) {
      const evtrace::activity_scope resumed{id};
      write_numbered(++request, 1, 4);
    }
    _exit(0);
  }
  wait(nullptr);
}

void work_until_a_line() {
  const evtrace::activity_scope request;
  Odd::write(WorkStart{});
  pause_for_a_line();
  Odd::write(WorkStop{});
}

void work_quickly() {
  for (int i = 0; i < 100; ++i) {
    Odd::write(WorkStart{});
    Odd::write(WorkStop{});
  }
}

void write_both_tens() {
  Odd::write(Tenth{});
  Odd::write(WorkStart{});
  EVTRACE_LOG(Odd, error, "a statement");
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> ways{
      {"no-descriptors", [] { lack_descriptors_at_first(true); }},
      {"no-descriptors-until-exit", [] { lack_descriptors_at_first(false); }},
      {"no-descriptors-and-fork", lack_descriptors_and_fork},
      {"late-folder",
       [] {
         write_numbered(0, 3);
         pause_for_a_line();
         std::cout << write_until_enabled() << '\n';
         write_numbered(1, 10);
       }},
      {"vfork", write_first_from_vfork},
      {"vfork-in-child",
       [] {
         in_a_child([] {
           write_first_from_vfork();
           std::cout.flush();
         });
       }},
      {"fork-storm", fork_storm},
      {"ended-threads", [] { leave_ended_threads(); }},
      {"idle-threads", add_idle_threads},
      {"boot-clock", use_the_boot_clock},
      {"many-names", write_under_many_ids},
      {"requests", serve_requests},
      {"slow-work", work_until_a_line},
      {"quick-work", work_quickly},
      {"exit-in-span",
       [] {
         EVTRACE_SPAN(Tests, info, "Leaving");
         std::exit(0);
       }},
      {"tens", write_both_tens}};
  ways.at(argv[1])();
}
