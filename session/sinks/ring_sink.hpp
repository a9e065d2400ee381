#pragma once

#include <deque>
#include <memory>

#include "session/drain/catalog.hpp"
#include "session/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

using shared_records = std::shared_ptr<const std::vector<std::byte>>;

/// What a ring held at one moment. It shares the buffers, so the ring runs on while it is saved.
struct ring_snapshot {
  etl::file_identity identity;
  std::vector<known_schema> schemas{};
  std::vector<shared_records> buffers{};
  std::uint64_t complete_from = 0;
  std::uint64_t end_time = 0;
  std::uint64_t events = 0;
  std::uint64_t overwritten = 0;
  std::uint64_t lost = 0;  ///< Since complete_from.

  /// Returns the size of the file.
  std::uint64_t save(const std::string& path, bool overwrite,
                     std::atomic<std::uint64_t>& buffers_saved) const;
};

/// A flight recorder: the newest segments, in the collector's memory.
class ring_sink : public sink {
 public:
  ring_sink(const session_description& session, const etl::time_anchor& anchor);

  [[nodiscard]] bool has_room(std::size_t buffers) override {
    return segments_.back().buffers.size() + buffers <= segment_buffers_;
  }
  [[nodiscard]] overflow on_overflow() const override { return overflow::next_segment; }
  [[nodiscard]] bool wants_definitions() const override { return false; }
  void next_segment(std::uint64_t time, std::uint64_t events, std::uint64_t lost) override;
  void add(etl::buffer& full, std::uint64_t time) override;
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  [[nodiscard]] const etl::time_anchor& anchor() const override { return identity_.anchor; }
  [[nodiscard]] state current_state() const override {
    return {.bytes = buffers_ * identity_.buffer_size};
  }

  /// The counts are those of the whole session so far.
  [[nodiscard]] ring_snapshot snapshot(const etl::buffer& open, const catalog& types,
                                       std::uint64_t time, std::uint64_t events,
                                       std::uint64_t lost) const;

 private:
  struct segment {
    std::uint64_t start_time;
    std::uint64_t earlier_events = 0;
    std::uint64_t earlier_losses = 0;
    std::vector<shared_records> buffers{};
  };

  etl::file_identity identity_;
  std::size_t most_buffers_;
  std::size_t segment_buffers_;
  std::size_t buffers_ = 0;
  std::deque<segment> segments_;
};

}  // namespace evtrace::inline v1::collect
