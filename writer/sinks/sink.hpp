#pragma once

#include "etl/write/file_writer.hpp"

namespace evtrace::inline v1::collect {

/// How far a session has come since it began.
struct trace_totals {
  std::uint64_t time = 0;
  std::uint64_t events = 0;
  std::uint64_t lost = 0;
  std::uint64_t crashes = 0;
  std::uint64_t last_loss_time = 0;
  std::int64_t clock_step = 0;  ///< As etl::logfile_header has it.
};

struct sink_position {
  etl::file_position file{};
  etl::time_anchor anchor{};
  std::uint64_t earlier_bytes = 0;  ///< In the files before this one.
  std::uint64_t earlier_losses = 0;
  std::uint32_t file_number = 0;
};

/// Where finished buffers go. A sink may cut the trace into segments, each of which decodes alone.
class sink {
 public:
  enum class overflow : std::uint8_t { next_segment, drop_event, stop_session };
  using completion = std::function<void(bool written, const sink_position&)>;

  struct state {
    std::uint64_t bytes = 0;
    std::uint32_t file_number = 0;
    bool direct_io = false;
    std::string failure{};
  };

  sink() = default;
  sink(const sink&) = delete;
  sink& operator=(const sink&) = delete;
  virtual ~sink() = default;

  /// Whether this segment takes so many more buffers, the open one included.
  [[nodiscard]] virtual bool has_room(std::size_t buffers) = 0;
  [[nodiscard]] virtual overflow on_overflow() const = 0;

  /// False if manifests are left out of the segments, to be added when those are saved.
  [[nodiscard]] virtual bool wants_definitions() const { return true; }

  /// Follows a commit that closes.
  virtual void next_segment(const trace_totals& /*so_far*/) {}

  /// Takes the records, and leaves the buffer empty.
  virtual void add(etl::buffer& full, std::uint64_t time) = 0;
  [[nodiscard]] virtual bool wants_commit() const { return false; }

  /// Must call `done`, which saves the checkpoint and frees chunks. That may be on another thread,
  /// but completions run in order and one at a time.
  virtual void commit(etl::buffer& open, etl::commit_request request, completion done) = 0;
  virtual void wait() {}

  [[nodiscard]] virtual const etl::time_anchor& anchor() const = 0;
  [[nodiscard]] virtual state current_state() const = 0;
};

/// A sink that also takes compressed buffers. Its const functions and has_room() may run during
/// store() or commit().
class storing_sink : public sink {
 public:
  void add(etl::buffer& full, std::uint64_t time) final { store(full.take(), time); }
  virtual void store(const etl::stored_buffer& records, std::uint64_t time) = 0;
  /// Some buffers could not be given to it.
  virtual void give_up(std::string reason) = 0;
};

}  // namespace evtrace::inline v1::collect
