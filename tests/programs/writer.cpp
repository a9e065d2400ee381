// The traced program of the tests. Its arguments are steps, which it takes in order.

#include <cstdio>
#include <evtrace/session.hpp>
#include <iostream>
#include <thread>
#include <vector>

#include "test_events.hpp"

namespace {

class script {
 public:
  explicit script(std::span<char*> words) : words_{words} {}

  void run() {
    while (!words_.empty()) step(word());
    if (!session_) return;
    const evtrace::session_report report = session_->stop();
    std::printf("events=%lu lost=%lu direct_io=%d\n", report.events, report.lost.total(),
                report.direct_io ? 1 : 0);
  }

 private:
  std::string word() {
    const char* const first = words_.front();
    words_ = words_.subspan(1);
    return first;
  }

  std::uint64_t number() { return std::stoull(word()); }

  void step(const std::string& name) {
    if (name == "self") {
      record_self();
    } else if (name == "count") {
      const std::uint64_t count = number();
      write_numbered(writer_, count, std::exchange(written_, written_ + count));
    } else if (name == "threads") {
      std::vector<std::jthread> threads(number());
      const std::uint64_t each = number();
      for (std::jthread& thread : threads)
        thread = std::jthread{write_numbered, writer_++, each, 0};
    } else {
      std::cerr << "unknown step " << name << '\n';
      std::abort();
    }
  }

  void record_self() {
    evtrace::session_options options{.path = word(), .blocking = true};
    for (std::string option = word(); option != "--"; option = word()) {
      if (option == "write-through") options.write_through = true;
      if (option == "no-timer") options.flush_period = {};
    }
    session_.emplace(options).enable_all();
  }

  std::span<char*> words_;
  std::optional<evtrace::session> session_;
  std::uint32_t writer_ = 0;
  std::uint64_t written_ = 0;
};

}  // namespace

int main(int argc, char** argv) { script{{argv + 1, argv + argc}}.run(); }
