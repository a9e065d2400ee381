#include "support/spill_store.hpp"

#include <random>

#include "harness.hpp"

namespace {

TEST(SpillStore, GivesBackWhatWasWrittenFarBeyondItsMemory) {
  std::mt19937_64 random{1};
  evtrace::spill_store store{"test"};
  std::string all(20 << 20, '\0');
  for (int i = 0; i < 10'000; ++i) {
    const std::size_t size = random() % 10'000;
    const std::size_t offset = random() % (all.size() - size);
    std::string bytes(size, static_cast<char>(i));
    if (i % 2 == 0) {
      store.write(offset, evtrace::bytes_of(bytes));
      all.replace(offset, size, bytes);
    } else {
      store.read(offset, std::as_writable_bytes(std::span{bytes}));
      ASSERT_TRUE(all.compare(offset, size, bytes) == 0) << "step " << i;
    }
  }
}

}  // namespace
