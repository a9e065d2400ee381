// Loads many plugins, and has each write from threads that come and go. It holds no SDK itself.
// Usage: plugin_host PLUGIN...

#include <dlfcn.h>

#include <cstdio>
#include <span>
#include <thread>
#include <vector>

namespace {
thread_local long allocations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" void* __libc_malloc(std::size_t);
extern "C" void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  const std::span paths{argv + 1, argv + argc};
  std::vector<void*> plugins;
  for (const char* path : paths) {
    if (plugins.emplace_back(dlopen(path, RTLD_NOW)) == nullptr) return std::puts(dlerror()), 1;
  }
  if (allocations == 0) return std::puts("allocations are not counted"), 1;
  long allocated = 0;
  // Each thread is given the stack and the thread pointer of the one before.
  for (int turn = 0; turn < 3; ++turn) {
    std::thread{[&] {
      for (void* plugin : plugins) {
        auto* const log = reinterpret_cast<void (*)()>(dlsym(plugin, "log_thread_id"));
        const long before = allocations;
        log();
        log();
        allocated += allocations - before;
      }
    }}.join();
  }
  if (allocated != 0) return std::puts("a write allocated"), 1;
  for (void* plugin : plugins) dlclose(plugin);
  for (const char* path : paths) {
    if (dlopen(path, RTLD_NOW | RTLD_NOLOAD) != nullptr) return std::puts("still loaded"), 1;
  }
}
