#pragma once

#include <map>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::exports {

/// Spans or log records that await their request, by process and provider.
class otlp_batch {
 public:
  explicit otlp_batch(std::map<std::string, std::string> resource)
      : given_attributes_{std::move(resource)} {}

  /// `item` is a Span or a LogRecord of that writer's process and provider.
  void add(const decode::event_writer& writer, const std::string& provider, std::string_view item);

  /// An export request with all of them. Such requests can be joined into one.
  std::string take();

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_full() const { return count_ >= 512 || bytes_ >= 1 << 20; }

 private:
  struct process {
    std::string host;
    std::string name;
    std::uint32_t id;
    friend auto operator<=>(const process&, const process&) = default;
  };

  std::map<std::string, std::string> given_attributes_;
  std::map<process, std::map<std::string, std::string>> items_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace evtrace::inline v1::exports
