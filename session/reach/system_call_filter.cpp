#include "session/reach/system_call_filter.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace evtrace::inline v1::collect {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#elif defined(__riscv)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_RISCV64;
#elif defined(__powerpc64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_PPC64LE;
#else
#error "evtrace: add this processor's AUDIT_ARCH"
#endif

/// On x86-64, the calls of the x32 ABI have this bit.
constexpr std::uint32_t first_foreign_call = 0x40000000;

constexpr auto refused_calls = std::to_array<std::uint32_t>(
    {SYS_socket, SYS_socketpair, SYS_io_uring_setup, SYS_execve, SYS_execveat, SYS_personality,
     SYS_shmat, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_tkill,
     SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo});

/// A call that is refused if one of its arguments has any of these bits, or else this value.
struct refused_use {
  std::uint32_t call;
  std::uint32_t argument;
  std::uint32_t bits;
  int comparison = BPF_JSET;
};

// Signal 0 stays allowed, as it only asks whether a process lives. A file's owner and a limit lead
// to signals too.
constexpr auto refused_uses = std::to_array<refused_use>({{SYS_mmap, 2, PROT_EXEC},
                                                          {SYS_mprotect, 2, PROT_EXEC},
                                                          {SYS_pkey_mprotect, 2, PROT_EXEC},
                                                          {SYS_kill, 1, UINT32_MAX},
                                                          {SYS_pidfd_send_signal, 1, UINT32_MAX},
                                                          {SYS_prlimit64, 0, UINT32_MAX},
                                                          {SYS_fcntl, 1, F_SETOWN, BPF_JEQ},
                                                          {SYS_fcntl, 1, F_SETOWN_EX, BPF_JEQ},
                                                          {SYS_ioctl, 1, FIOSETOWN, BPF_JEQ},
                                                          {SYS_ioctl, 1, SIOCSPGRP, BPF_JEQ}});

constexpr sock_filter allow_call{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
constexpr sock_filter refuse_call{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM};

sock_filter load_word(std::size_t offset) {
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)};
}

/// Goes on with the next instruction if the word compares true, and else skips so many.
sock_filter only_if(int comparison, std::uint32_t value, std::uint8_t skipped = 1) {
  return {static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K), 0, skipped, value};
}

}  // namespace

bool forbid_network_code_and_signals() {
  std::vector<sock_filter> steps{load_word(offsetof(seccomp_data, arch)),
                                 {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, own_architecture},
                                 refuse_call,
                                 load_word(offsetof(seccomp_data, nr)),
                                 only_if(BPF_JGE, first_foreign_call),
                                 refuse_call};
  for (const std::uint32_t call : refused_calls)
    steps.insert(steps.end(), {only_if(BPF_JEQ, call), refuse_call});
  for (const auto& [call, argument, bits, comparison] : refused_uses) {
    steps.insert(steps.end(),
                 {only_if(BPF_JEQ, call, 4),
                  load_word(offsetof(seccomp_data, args) + argument * sizeof(std::uint64_t)),
                  only_if(comparison, bits), refuse_call, load_word(offsetof(seccomp_data, nr))});
  }
  steps.push_back(allow_call);
  const sock_fprog program{static_cast<unsigned short>(steps.size()), steps.data()};
  return ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace evtrace::inline v1::collect
