// Writes before main and after it, and does nothing else.

#include <unistd.h>

#include "test_events.hpp"

namespace {

const struct outside_main {
  outside_main() noexcept { write_numbered(static_cast<std::uint32_t>(getpid()), 1); }
  ~outside_main() { write_numbered(static_cast<std::uint32_t>(getpid()), 1, 1); }
} writes_twice;

}  // namespace

int main() {}
