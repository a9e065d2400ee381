// A store whose requests are now and then slow. docs/tutorial.md finds out why.
//
//   evtrace record -o stall.etl -- stall

#include <pthread.h>

#include <atomic>
#include <evtrace/evtrace.hpp>
#include <map>
#include <mutex>
#include <thread>

namespace {

using namespace std::chrono_literals;

struct Store : evtrace::provider<Store> {
  static constexpr evtrace::provider_info info{.name = "Store"};
};

std::mutex table_lock;
std::map<int, int> table;
std::atomic<int> waiting = 0;

int look_up(int key) {
  EVTRACE_SPAN(Store, info, "Lookup", key);
  EVTRACE_COUNTER(Store, "waiting", ++waiting);
  const std::scoped_lock lock{table_lock};
  --waiting;
  return ++table[key];
}

void serve(int client, int key) {
  EVTRACE_SPAN(Store, info, "Request", client);
  const auto start = std::chrono::steady_clock::now();
  const int hits = look_up(key);
  {
    EVTRACE_SPAN(Store, info, "Reply", hits);
    std::this_thread::sleep_for(200us);
  }
  if (std::chrono::steady_clock::now() - start > 100ms)
    EVTRACE_FMT(Store, warning, "client {} was kept waiting", client);
}

void run_client(const std::stop_token& stop, int client) {
  pthread_setname_np(pthread_self(), "client");
  for (int key = client; !stop.stop_requested(); key = (key + 7) % 1000) {
    serve(client, key);
    std::this_thread::sleep_for(2ms);
  }
}

/// Always long, and harmless.
void poll_peers(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "poller");
  while (!stop.stop_requested()) {
    EVTRACE_SPAN(Store, info, "Poll");
    std::this_thread::sleep_for(250ms);
  }
}

void compact(int files) {
  EVTRACE_SPAN(Store, info, "Compact", files);
  const std::scoped_lock lock{table_lock};
  std::this_thread::sleep_for(files * 500us);
}

void keep_house() {
  pthread_setname_np(pthread_self(), "housekeeper");
  for (int round = 1; round <= 12; ++round) {
    std::this_thread::sleep_for(100ms);
    compact(round == 8 ? 240 : 1);
  }
}

}  // namespace

int main() {
  const std::jthread poller{poll_peers};
  std::array<std::jthread, 4> clients;
  for (int number = 0; std::jthread & client : clients) client = std::jthread{run_client, ++number};
  std::jthread{keep_house}.join();
}
