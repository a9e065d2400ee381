// Writes an event from the cold part of a function, through an inlined call. With PLUGIN defined it
// is a library; otherwise it does the same in each library that its arguments name, loading one at
// a time.

#include <dlfcn.h>

#include <evtrace/evtrace.hpp>

struct Where {
  static constexpr evtrace::event_info info{.id = 1};
  void (*callback)();
};
BOOST_DESCRIBE_STRUCT(Where, (), (callback))

struct Stacks : evtrace::provider<Stacks, Where> {
  static constexpr evtrace::provider_info info{.name = "Stacks"};
};

static volatile int sink = 0;

extern "C" {
[[gnu::noinline]] static void some_callback() { sink = 7; }

[[gnu::cold, gnu::noinline]] static void complain() { Stacks::write(Where{some_callback}); }

[[gnu::always_inline]] inline void inlined_check(int value) {
  if (value == 0) {
    complain();
    sink = sink * 3 + 1;
  }
}

[[gnu::noinline, gnu::visibility("default")]] void split_function() {
  for (int i = 0; i < 2; ++i) inlined_check(sink);
}
}

#ifndef PLUGIN
int main(int argc, char** argv) {
  split_function();
  for (const char* path : std::span{argv + 1, argv + argc}) {
    void* const plugin = dlopen(path, RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(plugin, "split_function"))();
    dlclose(plugin);
  }
}
#endif
