// Compiles as it stands. Each MISTAKE must fail the build with the words that CMakeLists.txt gives
// it.

#include <evtrace/evtrace.hpp>
#include <map>

#ifndef INFO
#define INFO .id = 2
#endif
#ifndef MEMBER
#define MEMBER int
#endif
#ifndef DESCRIBED
#define DESCRIBED first, second
#endif
#ifndef PROVIDER
#define PROVIDER .name = "Mine"
#endif
#ifndef WRITTEN
#define WRITTEN Second
#endif

struct First {
  static constexpr evtrace::event_info info{.id = 1, .task = {"Load", 1}};
#ifdef STATES_PAYLOAD
  template <class Wire>
  auto evtrace_payload() const noexcept {
    return Wire::all();
  }
#endif
};

struct Foreign {
  static constexpr evtrace::event_info info{.id = 3};
};

using Dictionary = std::map<int, std::map<int, int>>;

struct Second {
  static constexpr evtrace::event_info info{INFO};
  int first;
  MEMBER second;
};
#ifndef UNDESCRIBED
BOOST_DESCRIBE_STRUCT(Second, (), (DESCRIBED))
#endif

struct Mine : evtrace::provider<Mine, First, Second> {
  static constexpr evtrace::provider_info info{PROVIDER};
};

void write_one() { Mine::write(WRITTEN{}); }
