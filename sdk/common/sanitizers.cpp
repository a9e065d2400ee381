#include "sdk/common/sanitizers.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void AnnotateBenignRaceSized(const char* file, int line, const volatile void* memory,
                                           std::size_t size, const char* description);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
[[gnu::weak]] void __msan_scoped_disable_interceptor_checks();
[[gnu::weak]] void __msan_scoped_enable_interceptor_checks();
#pragma GCC visibility pop
}
// NOLINTEND(bugprone-reserved-identifier)

namespace evtrace::inline v1::detail {
namespace {

// The project's own tests instrument everything, and want every race reported.
#ifdef EVTRACE_THREAD_SANITIZER
constexpr bool hides_races = false;
#else
constexpr bool hides_races = true;
#endif

}  // namespace

void exempt_from_race_reports(const void* memory, std::size_t size) noexcept {
  if (hides_races && AnnotateBenignRaceSized != nullptr)
    AnnotateBenignRaceSized("", 0, memory, size, "evtrace");
}

// ThreadSanitizer's "writes" cover reads too.
unchecked_scope::unchecked_scope() noexcept {
  if (hides_races && AnnotateIgnoreWritesBegin != nullptr) AnnotateIgnoreWritesBegin("", 0);
  if (__msan_scoped_disable_interceptor_checks != nullptr)
    __msan_scoped_disable_interceptor_checks();
}

unchecked_scope::~unchecked_scope() {
  if (hides_races && AnnotateIgnoreWritesEnd != nullptr) AnnotateIgnoreWritesEnd("", 0);
  if (__msan_scoped_enable_interceptor_checks != nullptr) __msan_scoped_enable_interceptor_checks();
}

}  // namespace evtrace::inline v1::detail
