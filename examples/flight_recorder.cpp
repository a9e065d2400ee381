// Keeps the newest events in memory, and saves them when a request has been slow.

#include <evtrace/session.hpp>
#include <thread>

namespace {

struct Shop : evtrace::provider<Shop> {
  static constexpr evtrace::provider_info info{.name = "Example-Shop"};
};

bool is_served_in_time(int request) {
  const auto began = std::chrono::steady_clock::now();
  EVTRACE_LOG(Shop, info, "request %d", request);
  if (request == 700) std::this_thread::sleep_for(std::chrono::milliseconds{60});
  return std::chrono::steady_clock::now() - began < std::chrono::milliseconds{50};
}

}  // namespace

int main() {
  evtrace::session recorder{{.path = "app.etl", .ring_size = 8 << 20, .pack = true}};
  recorder.enable_all();
  for (int request = 0; request < 1000; ++request) {
    if (!is_served_in_time(request)) recorder.snapshot("slow.etl");
  }
  return recorder.stop().ok() ? 0 : 1;
}
