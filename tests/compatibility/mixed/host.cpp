// Loads each part.cpp, makes each attach, and waits for a line. Then each writes a run of 20,000
// events on a thread of its own, and another inside an activity that the first has opened.
// Usage: host LIBRARY...    An empty name is the program itself.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <span>
#include <thread>
#include <vector>

namespace {

std::vector<void*> parts;

void write_run(void* part, int count) {
  reinterpret_cast<void (*)(int, int)>(dlsym(part, "write_run"))(gettid(), count);
}

}  // namespace

int main(int argc, char** argv) {
  for (const char* path : std::span{argv + 1, argv + argc}) {
    if (parts.emplace_back(dlopen(path, RTLD_NOW)) == nullptr) return std::puts(dlerror()), 1;
    write_run(parts.back(), 1);
  }
  std::puts("attached");
  if (std::fflush(stdout) != 0 || std::getchar() == EOF) return 1;

  std::vector<std::thread> threads;
  threads.reserve(parts.size());
  for (void* part : parts) threads.emplace_back(write_run, part, 20'000);
  reinterpret_cast<void (*)(void (*)())>(dlsym(parts[0], "poll_and_call_in_an_activity"))([] {
    for (void* part : parts) write_run(part, 20'000);
  });
  for (std::thread& thread : threads) thread.join();
}
