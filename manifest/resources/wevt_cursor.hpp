#pragma once

#include "base/text.hpp"
#include "manifest/resources/wevt_layout.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {

/// Reads a WEVT_TEMPLATE anywhere. Many offsets may lead to the same bytes, so it also bounds the
/// sum of what is read.
class wevt_cursor {
 public:
  explicit wevt_cursor(byte_view resource) : resource_{resource} {}

  void count(std::size_t bytes) {
    constexpr std::size_t most_mib = 32;
    counted_ += bytes;
    if (counted_ > most_mib << 20)
      fail("its events and their texts add up to more than the limit of {} MiB", most_mib);
  }

  byte_view bytes(std::size_t at, std::size_t size) {
    if (at > resource_.size() || size > resource_.size() - at)
      fail("its WEVT_TEMPLATE is damaged: what should be at offset {:#x} is beyond its end", at);
    count(size);
    return resource_.subspan(at, size);
  }

  template <class T>
  T read(std::size_t at) {
    count(64);  // About what the model adds to each.
    return byte_reader{bytes(at, sizeof(T))}.read<T>();
  }

  template <class Header>
  Header read_header(std::size_t at, std::uint32_t magic) {
    const auto header = read<Header>(at);
    if (header.magic != magic) {
      fail("its WEVT_TEMPLATE is damaged: there is no {} at offset {:#x}",
           as_text(object_bytes(magic)), at);
    }
    return header;
  }

  std::string name(std::size_t at) {
    const auto size = read<std::uint32_t>(at);
    return from_utf16le(byte_reader{bytes(at + 4, std::max(size, 4U) - 4)}.terminated(2));
  }

  std::string terminated(std::size_t at) {
    bytes(at, 2);
    return from_utf16le(bytes(at, byte_reader{resource_.subspan(at)}.terminated(2).size()));
  }

 private:
  byte_view resource_;
  std::size_t counted_ = 0;
};

}  // namespace evtrace::inline v1::model
