#pragma once

#include <cstdint>

namespace evtrace::inline v1::collect {

/// The first field of what an envoy sends its file keeper. The second is a path, or for the
/// requests after `open`, the path of an open file. The answer is a failure or nothing, then a
/// result.
enum class file_request : std::uint8_t {
  numbers,
  remove,
  rename,
  make_folder,
  tells_of_crash,
  open,
  write,
  read,
  truncate,
  keep,
  close
};

struct opened_file {
  std::uint64_t sector = 0;
  std::uint64_t is_direct = 0;  ///< As wide, so that no padding of the keeper's is sent.
};

}  // namespace evtrace::inline v1::collect
