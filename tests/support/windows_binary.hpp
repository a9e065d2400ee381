#pragma once

#include "harness.hpp"

namespace harness {

/// Links a resource script into a DLL with MinGW's tools.
inline void link_resources(const std::string& script, const std::string& library) {
  const outcome linked =
      shell("x86_64-w64-mingw32-windres -O coff -I \"$(dirname " + script + ")\" " + script +
            " resources.obj && x86_64-w64-mingw32-ld -shared -e 0 resources.obj -o " + library);
  ASSERT_EQ(linked.status, 0) << linked.err;
}

}  // namespace harness
