// Writes one event. Given a file name it records itself; otherwise trace it from outside.

#include <evtrace/evtrace.hpp>
#include <evtrace/session.hpp>

struct Hello {
  static constexpr evtrace::event_info info{.id = 1, .message = "Hello {0} {1} {2}"};
  std::int32_t n1;
  std::int32_t n2;
  std::string_view s1;
};
BOOST_DESCRIBE_STRUCT(Hello, (), (n1, n2, s1))

struct MyEventSource : evtrace::provider<MyEventSource, Hello> {
  static constexpr evtrace::provider_info info{.name = "MyEventSource",
                                               .guid = "c451aca3-50ae-4955-9723-38b9ae7d98c0"};
};

int main(int argc, char** argv) {
  const std::string_view text = "threeeeeeeeeeee";
  if (argc < 2) {
    MyEventSource::write(Hello{1, 2, text.substr(0, 5)});
    return 0;
  }
  evtrace::session session{{.path = argv[1]}};
  session.enable<MyEventSource>();
  MyEventSource::write(Hello{1, 2, text.substr(0, 5)});
  return session.stop().ok() ? 0 : 1;
}
