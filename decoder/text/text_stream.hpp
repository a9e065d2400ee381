#pragma once

#include <functional>

#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

using text_sink = std::function<void(std::string_view)>;

/// Text that goes to its sink in large pieces.
class text_stream : public text_buffer {
 public:
  explicit text_stream(text_sink sink) : sink_{std::move(sink)} {}

  void flush() {
    if (size() != 0) sink_(view());
    clear();
  }

  void flush_if_large() {
    if (size() >= 128 << 10) flush();
  }

  /// Sends it on without a copy.
  void write_through(std::string_view text) {
    flush();
    sink_(text);
  }

 private:
  text_sink sink_;
};

}  // namespace evtrace::inline v1::decode
