#include "session/drain/writer_fence.hpp"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace evtrace::inline v1::collect {

bool fence_all_threads(bool own_process_only) {
  const auto membarrier = [](int command) { return ::syscall(SYS_membarrier, command, 0, 0) == 0; };
  const bool fenced = (own_process_only && membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
                       membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) ||
                      membarrier(MEMBARRIER_CMD_GLOBAL);
  // Without membarrier, time stands in: no store waits in a processor for so long.
  if (!fenced) std::this_thread::sleep_for(std::chrono::milliseconds{10});
  return fenced;
}

}  // namespace evtrace::inline v1::collect
