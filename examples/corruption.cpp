// One thread runs over the end of its array into another's field. The trace names the line.
//
//   evtrace record -o corruption.etl -- corruption && evtrace decode corruption.etl --format text

#include <cstdio>
#include <evtrace/watch.hpp>
#include <thread>

namespace {

struct Shared {
  std::array<int, 4> samples;  // The sampler's.
  int balance;                 // The main thread's.
};

Shared shared{{}, 100};

void sample(volatile int* samples, std::size_t count) {
  for (std::size_t i = 0; i <= count; ++i) {
    samples[i] = -1;  // The guilty line.
  }
}

}  // namespace

int main() {
  const evtrace::watch watch{std::as_bytes(std::span{&shared.balance, 1}),
                             {.name = "balance", .allow_page_protection = true}};
  std::thread{sample, shared.samples.data(), shared.samples.size()}.join();
  std::printf("the balance is %d, after %lu writes\n", shared.balance, watch.hits());
}
