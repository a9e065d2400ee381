// Two threads draw on one account, and now and then it goes below zero. The check and the
// withdrawal are each atomic, but not together. docs/logging.md shows how the trace gives that
// away.

#include <atomic>
#include <cstdio>
#include <evtrace/session.hpp>
#include <thread>

namespace {

struct Bank : evtrace::provider<Bank> {
  static constexpr evtrace::provider_info info{.name = "Example-Bank"};
};

std::atomic<int> balance = 0;

bool withdraw(int amount) {
  EVTRACE_NAMED_SCOPE(scope, Bank, "%d", amount);
  const int seen = balance;
  if (seen < amount) return scope.leave(false);
  EVTRACE_LOG(Bank, info, "%d covers %d", seen, amount);
  const int left = balance -= amount;
  if (left < 0) EVTRACE_LOG(Bank, error, "overdrawn: %d", left);
  return scope.leave(true);
}

void draw_all() {
  while (withdraw(10)) {
  }
}

}  // namespace

int main() {
  std::printf("logging to %s\n", evtrace::open_debug_log().c_str());
  for (int round = 1; round <= 2000; ++round) {
    balance = 10000;
    {
      const std::jthread other{draw_all};
      draw_all();
    }
    if (balance >= 0) continue;
    std::printf("overdrawn in round %d\n", round);
    return 0;
  }
  std::puts("the race did not show this time");
  return 1;
}
