#pragma once

#include <unistd.h>

#include "harness.hpp"

namespace harness {

inline const std::string as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups ";

/// The service runs as another user, with its own mounts and pids, an overlay root and a small
/// /dev/shm.
class Container : public testing::Test {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || run(words_of("unshare -mpf true")).status != 0) SKIP_FOR_LACK_OF("root");
  }

  /// Its steps must come to a pause.
  void run_service(const std::string& steps, const std::string& preparation = "",
                   const std::string& as = as_nobody) {
    service.emplace(words{"unshare", "-mpf", "--kill-child", "bash", "-ec",
                          R"(
      mkdir -p layers; mount -t tmpfs none layers; mkdir layers/{upper,work,root}; cp $(which writer) layers/upper/service
      mount -t overlay none -o lowerdir=/,upperdir=layers/upper,workdir=layers/work layers/root
      cd layers/root; mount -t proc none proc; mkdir -p dev/shm old; mount -t tmpfs -o size=64M none dev/shm
      pivot_root . old; cd /; umount -l old; )" +
                              preparation +
                              "\nexec env -u EVTRACE_DIR ASAN_OPTIONS=detect_leaks=0 " + as +
                              "/service " + steps});
    service->await("paused 1");
    pid = child_of(service->pid());
  }

  static std::string child_of(pid_t parent) {
    return words_of(shell_output("cat /proc/" + std::to_string(parent) + "/task/*/children")).at(0);
  }

  void go_on_to(int pause) const {
    service->send_line();
    service->await("paused " + std::to_string(pause));
  }

  std::optional<child> service;
  std::string pid;
};

}  // namespace harness
