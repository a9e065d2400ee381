// A cache in front of slow storage. One thread accepts requests and four serve them; each request
// is a span that crosses from the one to the others.
//
//   server [REQUESTS [TRACE.etl]]

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <evtrace/session.hpp>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server_events.hpp"

namespace {

struct request {
  evtrace::async_span<Server, Request> span;
  std::string path;
};

class request_queue {
 public:
  void push(request next) {
    const std::scoped_lock lock{mutex_};
    waiting_.push_back(std::move(next));
    EVTRACE_COUNTER(Server, "waiting", waiting_.size());
    changed_.notify_one();
  }

  /// Empty once the thread is told to stop and nothing waits.
  std::optional<request> pop(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    if (!changed_.wait(lock, stop, [this] { return !waiting_.empty(); })) return std::nullopt;
    request next = std::move(waiting_.front());
    waiting_.pop_front();
    return next;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<request> waiting_;
};

std::string load_from_storage(const std::string& key) {
  const auto load = Server::start(Load{key});
  std::this_thread::sleep_for(std::chrono::milliseconds{key.ends_with("13") ? 25 : 2});
  return std::string(key.size() * 100, 'x');
}

class cache {
 public:
  std::string get(const std::string& key) {
    std::unique_lock lock{mutex_};
    if (values_.contains(key)) return values_[key];
    lock.unlock();
    std::string value = load_from_storage(key);
    lock.lock();
    return values_[key] = std::move(value);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> values_;
};

void serve(const std::stop_token& stop, request_queue& queue, cache& values) {
  pthread_setname_np(pthread_self(), "worker");
  while (std::optional<request> next = queue.pop(stop)) {
    const evtrace::activity_scope inside{next->span.id()};
    next->span.stop({values.get(next->path).empty() ? std::uint16_t{404} : std::uint16_t{200}});
  }
}

void run(long count) {
  request_queue queue;
  cache values;
  std::array<std::jthread, 4> workers;
  for (std::jthread& worker : workers)
    worker = std::jthread{serve, std::ref(queue), std::ref(values)};
  for (long i = 0; i < count; ++i) {
    const std::string path = "/items/" + std::to_string(i * 7 % 40);
    queue.push({Server::start_async(Request{Method::get, path, {{192, 0, 2, 7}, 50123}}), path});
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

}  // namespace

int main(int argc, char** argv) {
  const long count = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 100;
  if (argc < 3) {
    run(count);
    return 0;
  }
  evtrace::session session{{.path = argv[2]}};
  session.enable<Server>(evtrace::level::verbose, requests | storage);
  run(count);
  return session.stop().ok() ? 0 : 1;
}
