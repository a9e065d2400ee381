#pragma once

#include <dlfcn.h>

#include "support/fail.hpp"

namespace evtrace::inline v1 {

struct late_library {
  const char* file;
  const char* purpose;
};

/// Throws if the library is not installed.
inline void* load_function(const late_library& library, const char* name) {
  void* const loaded = ::dlopen(library.file, RTLD_LAZY);
  void* const function = loaded != nullptr ? ::dlsym(loaded, name) : nullptr;
  if (function != nullptr) return function;
  const char* const cause = ::dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread.
  fail("{} needs {}, which cannot be loaded ({}); install it", library.purpose, library.file,
       cause);
}

}  // namespace evtrace::inline v1

/// A function of a library that is loaded only when it is first needed. libcurl and libzip bring
/// thirty others, which would take most of a short command's time.
#define EVTRACE_LATE(library, function)                                              \
  [] {                                                                               \
    static void* const late_function = ::evtrace::load_function(library, #function); \
    return reinterpret_cast<decltype(&::function)>(late_function);                   \
  }()
