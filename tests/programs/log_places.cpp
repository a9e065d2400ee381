// Logs from each kind of place. A statement's text is its own function and line, as it should
// decode. With LIBRARY defined it is a shared library instead.

#include <evtrace/evtrace.hpp>

struct Places : evtrace::provider<Places> {
  static constexpr evtrace::provider_info info{.name = "Places"};
};

#define LOG_HERE(function) EVTRACE_LOG(Places, info, "secret " function " %d", __LINE__)

[[gnu::always_inline]] inline void secret_inline() { LOG_HERE("secret_inline"); }

template <class T>
[[gnu::always_inline]] inline void secret_template(T /*value*/) {
  LOG_HERE("secret_template");
}

static int secret_scope(int n) {
  EVTRACE_NAMED_SCOPE(scope, Places, "secret %d", n);
  return scope.leave(n);
}

// clang-format off
extern "C" void run() {
  secret_inline();
  secret_template(1);
  secret_template(1.5);
  [] { LOG_HERE("operator()"); }();
  LOG_HERE("run"); LOG_HERE("run");
  EVTRACE_LOG(Places, warning, "secret %d %d %d %d %d %d %d %d %d %d %s %s %s %s %s %.1f %.1f %x %c %lld", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "a", "b", "c", "d", "e", 1.5, 2.5, 255, 'z', 1LL << 40);
  secret_scope(3);
}
// clang-format on

#ifndef LIBRARY
int main() { run(); }
#endif
