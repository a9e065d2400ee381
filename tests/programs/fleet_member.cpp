// One machine of a service. It serves COUNT requests of its own, or else one for each traceparent
// that it reads, and prints the traceparent of each.
// Usage: fleet_member VERSION [COUNT]

#include <evtrace/evtrace.hpp>
#include <iostream>

namespace {

struct Request {
  static constexpr evtrace::span_info info{.id = 1};
  int number;
  struct result {
    int number;
  };
};
BOOST_DESCRIBE_STRUCT(Request, (), (number))
BOOST_DESCRIBE_STRUCT(Request::result, (), (number))

namespace first {
struct Paid {
  static constexpr evtrace::event_info info{.id = 3};
  std::uint32_t cents;
};
BOOST_DESCRIBE_STRUCT(Paid, (), (cents))
}  // namespace first

namespace second {
struct Paid {
  static constexpr evtrace::event_info info{.id = 3, .version = 1};
  std::uint32_t cents;
  std::string_view host;
};
BOOST_DESCRIBE_STRUCT(Paid, (), (cents, host))
}  // namespace second

struct Fleet : evtrace::provider<Fleet, Request, first::Paid, second::Paid> {
  static constexpr evtrace::provider_info info{.name = "Fleet"};
};

void serve(int number, bool is_second, const std::string& header) try {
  auto request = Fleet::start(Request{number}, header);
  std::cout << request.traceparent() << '\n';
  EVTRACE_COUNTER(Fleet, "served", number);
  {
    EVTRACE_SPAN(Fleet, info, "Work");
    is_second ? Fleet::write(second::Paid{1016, "bank"}) : Fleet::write(first::Paid{991});
    EVTRACE_FMT(Fleet, warning, "request {} is paid", number);
  }
  if (number == 1) throw std::runtime_error{"declined"};
  request.stop({-number});
} catch (const std::runtime_error&) {
  return;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool is_second = std::string_view{argv[1]} == "2";
  int number = 0;
  if (argc > 2) {
    for (const int count = std::stoi(argv[2]); number < count;) serve(number++, is_second, "");
  } else {
    for (std::string header; std::getline(std::cin, header);) serve(number++, is_second, header);
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
