// The input is an .etl file, or a zip archive of some.

#include "decoding.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  decode_every_way({reinterpret_cast<const char*>(data), size}, {});
  return 0;
}
