#include "watch/page_rules.hpp"

#include <pthread.h>

#include <algorithm>
#include <fstream>

namespace evtrace::inline v1::watching {

std::string objection_to_pages(const request& range,
                               const std::set<std::uintptr_t>& protected_pages) {
  pthread_attr_t attributes;
  void* stack = nullptr;
  std::size_t stack_size = 0;
  if (::pthread_getattr_np(::pthread_self(), &attributes) == 0) {
    ::pthread_attr_getstack(&attributes, &stack, &stack_size);
    ::pthread_attr_destroy(&attributes);
  }
  if (range.address - reinterpret_cast<std::uintptr_t>(stack) < stack_size)
    return "page protection cannot serve a stack";
  std::ifstream maps{"/proc/self/maps"};
  for (std::string line; std::getline(maps, line);) {
    if (line.substr(line.find(' ') + 1, 3) == "rw-") continue;
    const std::uintptr_t start =
        std::max<std::uintptr_t>(std::stoull(line, nullptr, 16), range.address & ~(page_size - 1));
    const std::uintptr_t end = std::min<std::uintptr_t>(
        std::stoull(line.substr(line.find('-') + 1), nullptr, 16), range.address + range.size);
    for (std::uintptr_t page = start; page < end; page += page_size) {
      if (!protected_pages.contains(page))
        return "page protection needs memory that is writable and not executable";
    }
  }
  return {};
}

}  // namespace evtrace::inline v1::watching
