#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <evtrace/error.hpp>
#include <string>
#include <system_error>

namespace evtrace::inline v1 {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw error{fmt::format(format, std::forward<Args>(args)...)};
}

/// "PATH: cannot ACTION: the text of errno".
[[noreturn]] inline void fail_with_errno(std::string_view path, std::string_view action) {
  const int code = errno;
  fail("{}: cannot {}: {}", path, action, std::generic_category().message(code));
}

}  // namespace evtrace::inline v1
