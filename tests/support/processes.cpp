#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <iterator>
#include <thread>

#include "harness.hpp"

namespace harness {

child::child(const words& command) {
  static std::atomic<int> started = 0;
  stem_ = ".child" + std::to_string(++started);
  std::array<int, 2> input{};
  EXPECT_EQ(pipe2(input.data(), O_CLOEXEC), 0);
  input_ = input[1];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (stem_ + ".out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (stem_ + ".err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  words copies = command;
  std::vector<char*> argv;
  for (std::string& word : copies) argv.push_back(word.data());
  argv.push_back(nullptr);
  const int failure = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(input[0]);
  if (failure != 0) throw std::system_error{failure, std::generic_category(), command[0]};
}

child::~child() {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (input_ >= 0) close(input_);
}

std::string child::out() const { return read(stem_ + ".out"); }
std::string child::err() const { return read(stem_ + ".err"); }
void child::signal(int number) const { EXPECT_EQ(kill(pid_, number), 0); }
void child::send_line() const { EXPECT_EQ(::write(input_, "\n", 1), 1); }

void child::await(const std::string& text) const {
  wait_until([&] { return (out() + err()).find(text) != std::string::npos; });
}

outcome child::wait() {
  close(std::exchange(input_, -1));
  int status = 0;
  EXPECT_GT(waitpid(std::exchange(pid_, 0), &status, 0), 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

outcome run(const words& command) { return child{command}.wait(); }
outcome shell(const std::string& script) { return run({"bash", "-eo", "pipefail", "-c", script}); }

outcome tool(words arguments) {
  arguments.insert(arguments.begin(), "evtrace");
  return run(arguments);
}

std::string run_output(const words& command) {
  const outcome result = run(command);
  EXPECT_EQ(result.status, 0) << testing::PrintToString(command) << ": " << result.err;
  return result.out;
}

std::string shell_output(const std::string& script) {
  return run_output({"bash", "-eo", "pipefail", "-c", script});
}

void write_and_die(const std::string& steps) {
  const outcome result = run(words_of("writer " + steps + " signal 9"));
  EXPECT_EQ(result.status, 128 + SIGKILL) << steps << ": " << result.err;
}

void expect_machine_to_lack(const std::string& feature) {
  if (const char* const lacking = std::getenv("EVTRACE_MACHINE_LACKS")) {
    EXPECT_THAT(words_of(lacking), testing::Contains(feature))
        << "the test would be skipped, but EVTRACE_MACHINE_LACKS says that this machine can run it";
  }
}

std::string tool_output(const words& arguments) {
  words command = arguments;
  command.insert(command.begin(), "evtrace");
  return run_output(command);
}

std::optional<outcome> shell_with_mounts(const std::string& script) {
  if (run({"unshare", "-rm", "true"}).status != 0) return std::nullopt;
  return run({"unshare", "-rm", "bash", "-eo", "pipefail", "-c", script});
}

std::string jq(const std::string& filter, const std::string& json) {
  thread_local const std::string path = ".input" + std::to_string(gettid());
  write(path, json);
  const outcome result = run({"jq", "-rc", filter, path});
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out.substr(0, result.out.find_last_not_of('\n') + 1);
}

pid_t collector_of(const std::string& session) {
  return std::stoi(
      jq(".[] | select(.name == \"" + session + "\").pid", tool_output({"list", "--json"})));
}

void kill_collector(const std::string& session) {
  ASSERT_EQ(kill(collector_of(session), SIGKILL), 0);
  wait_until([] { return tool_output({"list"}).find(" dead ") != std::string::npos; });
}

pid_t freeze_collector(const std::string& session) {
  const pid_t collector = collector_of(session);
  kill(collector, SIGSTOP);
  wait_until([&] {
    return shell("grep -L 'State:.T' /proc/" + std::to_string(collector) + "/task/*/status")
        .out.empty();
  });
  return collector;
}

words words_of(const std::string& line) {
  std::istringstream text{line};
  return {std::istream_iterator<std::string>{text}, {}};
}

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? std::stoull(text) : otherwise;
}

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error{"waited for a minute in vain"};
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

}  // namespace harness
