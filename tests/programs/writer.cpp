// The traced program of the tests. Its arguments are steps, which it takes in order.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <barrier>
#include <csignal>
#include <cstdio>
#include <evtrace/session.hpp>
#include <iostream>
#include <map>
#include <thread>
#include <vector>

#include "test_events.hpp"

namespace {

struct Stateful : evtrace::provider<Stateful, Between> {
  static constexpr evtrace::provider_info info{.name = "Stateful"};
  static inline std::function<void()> meanwhile;
  static void on_capture_state() {
    if (meanwhile) std::thread{meanwhile}.join();
    write(Between{1, "connection", 2});
  }
};

class script {
 public:
  explicit script(std::span<char*> words) : words_{words} {}

  void run() {
    while (!words_.empty()) step(word());
    if (session_) print(session_->stop());
  }

 private:
  static void print(const evtrace::session_report& report) {
    std::printf("events=%lu lost=%lu direct_io=%d\n", report.events, report.lost.total(),
                report.direct_io ? 1 : 0);
  }

  std::string word() {
    const char* const first = words_.front();
    words_ = words_.subspan(1);
    return first;
  }

  std::uint64_t number() { return std::stoull(word()); }

  void step(const std::string& name) {
    const std::map<std::string, std::function<void()>> steps{
        {"self", [&] { record_self(); }},
        {"id", [&] { writer_ = static_cast<std::uint32_t>(number()); }},
        {"count", [&] { count(number()); }},
        {"log", [] { EVTRACE_LOG(Tests, info, "logged"); }},
        {"keywords", write_one_of_each_keyword},
        {"threads", [&] { write_on_threads(); }},
        {"churn", [&] { churn_threads(); }},
        {"fork", [&] { fork_while_writing(); }},
        {"acknowledge", [&] { acknowledge_each(word(), 1'000'000, 0); }},
        {"acknowledge-slowly", [&] { acknowledge_each(word(), 10'000, 50); }},
        {"plugin", [&] { call_plugin(word()); }},
        {"unload", [&] { unload_plugin(); }},
        {"activity", [&] { activity_.emplace(); }},
        {"plugin-in-callback",
         [&] {
           Stateful::meanwhile = [this, path = word()] {
             call_plugin(path);
             unload_plugin();
           };
         }},
        {"poll", evtrace::poll},
        {"poll-on-thread", [&] { capture_.emplace(); }},
        {"descriptors", [&] { leave_descriptors(number()); }},
        {"pause", pause},
        {"announce", [] { std::cout << "written\n"; }},
        {"signal", [&] { die_of(static_cast<int>(number())); }},
        {"_exit", [] { _exit(0); }},
        {"fail", [&] { _exit(static_cast<int>(number())); }},
        {"trap", [] { __builtin_trap(); }},
        {"exec", [] { execlp("cat", "cat", nullptr); }},
        {"snapshot", [&] { print(session_->snapshot(word())); }},
    };
    steps.at(name)();
  }

  void count(std::uint64_t events) {
    write_numbered(writer_, events, std::exchange(written_, written_ + events));
  }

  static void pause() {
    static int pauses = 0;
    std::cout << "paused " << ++pauses << '\n' << std::flush;
    std::cin.ignore(1);
  }

  static void leave_descriptors(std::uint64_t spare) {
    closefrom(3);
    const rlimit limit{3 + spare, 1024};
    setrlimit(RLIMIT_NOFILE, &limit);
  }

  static void die_of(int number) {
#ifndef SANITIZED  // A sanitizer installs its own.
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) _exit(99);
#endif
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
  }

  /// All are alive together, from before the first write until after the last.
  void write_on_threads() {
    const auto count = static_cast<std::ptrdiff_t>(number());
    const std::uint64_t each = number();
    std::barrier together{count};
    std::vector<std::jthread> threads(static_cast<std::size_t>(count));
    for (std::jthread& thread : threads) {
      thread = std::jthread{[&, writer = writer_++] {
        pthread_setname_np(pthread_self(), "scribe");
        together.arrive_and_wait();
        write_numbered(writer, each);
        together.arrive_and_wait();
      }};
    }
  }

  void churn_threads() {
    struct last_words {
      std::uint64_t number;
      ~last_words() { write_numbered(0, 1, number); }
    };
    for (std::uint64_t i = 0, total = number(); i < total; ++i)
      std::thread{[i] { thread_local const last_words at_exit{i}; }}.join();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << usage.ru_maxrss << '\n';
  }

  /// Four threads are writers 0 to 3. Twenty children are 100 and on; every other one calls exec.
  static void fork_while_writing() {
    std::array<std::jthread, 4> threads;
    for (std::uint32_t writer = 0; writer < threads.size(); ++writer)
      threads[writer] = std::jthread{write_numbered, writer, 200'000, 0};
    write_numbered(4, 1);
    for (std::uint32_t writer = 100; writer < 120; ++writer) {
      if (fork() == 0) {
        write_numbered(writer, 100);
        if (writer % 2 == 0) execlp("writer", "writer", "id", "999", "count", "1", nullptr);
        _exit(0);
      }
      wait(nullptr);
    }
  }

  /// Writes until it is killed, and counts in a file the writes that have returned.
  void acknowledge_each(const std::string& path, std::uint64_t most, std::uint64_t burst) const {
    void* const page =
        mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED, open(path.c_str(), O_RDWR), 0);
    for (auto& returned = *static_cast<std::atomic<std::uint64_t>*>(page); returned < most;) {
      write_numbered(writer_, 1, returned);
      if (const std::uint64_t count = ++returned; burst != 0 && count % burst == 0) usleep(20);
    }
  }

  void call_plugin(const std::string& path) {
    plugin_path_ = path;
    plugin_ = dlopen(path.c_str(), RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(plugin_, "write_from_plugin"))();
  }

  void unload_plugin() const {
    dlclose(plugin_);
    if (dlopen(plugin_path_.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr) std::abort();
  }

  void record_self() {
    evtrace::session_options options{.path = word(), .blocking = true};
    for (std::string option = word(); option != "--"; option = word()) {
      if (option == "write-through") options.write_through = true;
      if (option == "compress") options.compress = true;
      if (option == "pack") options.pack = true;
      if (option == "no-timer") options.flush_period = {};
      if (option == "small") options.buffer_size = 8192;
      if (option == "small") options.buffer_count = 16;
      if (option == "ring") options.ring_size = number();
      if (option == "max") options.max_size = number();
      if (option == "rotate") options.rotate_size = number();
      if (option == "period") options.rotate_period = std::chrono::milliseconds{number()};
      if (option == "keep") options.keep = static_cast<std::uint32_t>(number());
      if (option == "stop-on-error")
        options.on_error = [this](const std::string&) { session_->stop(); };
      if (option == "exit-on-error")
        options.on_error = [this](const std::string&) {
          session_.reset();
          _exit(9);
        };
    }
    session_.emplace(options).enable_all();
  }

  std::span<char*> words_;
  std::optional<evtrace::session> session_;
  std::optional<evtrace::activity_scope> activity_;
  std::optional<evtrace::capture_thread> capture_;
  std::string plugin_path_;
  void* plugin_ = nullptr;
  std::uint32_t writer_ = 0;
  std::uint64_t written_ = 0;
};

}  // namespace

int main(int argc, char** argv) { script{{argv + 1, argv + argc}}.run(); }
