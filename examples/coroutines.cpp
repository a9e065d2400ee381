// Three requests as coroutines of Boost.Asio, on two threads. Whichever thread resumes one, its log
// statements and its child spans belong to it.
//
//   evtrace record -o coroutines.etl -- coroutines

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <evtrace/asio.hpp>
#include <evtrace/evtrace.hpp>

namespace asio = boost::asio;

struct Request {
  static constexpr evtrace::span_info info{.id = 1};
  int number;
};
BOOST_DESCRIBE_STRUCT(Request, (), (number))

struct Query {
  static constexpr evtrace::span_info info{.id = 3};
};

struct Web : evtrace::provider<Web, Request, Query> {
  static constexpr evtrace::provider_info info{.name = "Example-Web"};
};

namespace {

asio::awaitable<void> query(int number) {
  asio::steady_timer timer{co_await asio::this_coro::executor, std::chrono::milliseconds{5}};
  co_await timer.async_wait(asio::use_awaitable);
  EVTRACE_FMT(Web, info, "the query of request {} is done", number);
}

asio::awaitable<void> serve(int number) {
  EVTRACE_FMT(Web, info, "request {} asks", number);
  auto span = Web::start_async(Query{});
  co_await evtrace::in_activity(span.id(), query(number));
  span.stop();
  EVTRACE_FMT(Web, info, "request {} has its answer", number);
}

}  // namespace

int main() {
  asio::thread_pool pool{2};
  for (int number = 1; number <= 3; ++number) {
    auto request = Web::start_async(Request{number});
    const evtrace::activity_executor inside{pool.get_executor(), request.id()};
    asio::co_spawn(inside, serve(number),
                   [request = std::move(request)](const std::exception_ptr& /*failure*/) mutable {
                     request.stop();
                   });
  }
  pool.join();
}
