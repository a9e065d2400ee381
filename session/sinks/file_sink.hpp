#pragma once

#include <memory>

#include "session/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

/// One file, or rotating files. Its const functions and has_room() may run during add() or
/// commit().
class file_sink : public sink {
 public:
  file_sink(const session_description& session, const etl::time_anchor& anchor);

  /// Carries on the file of a session whose collector died, without its size limit.
  file_sink(const session_description& session, const sink_position& position, etl::buffer& open);

  [[nodiscard]] bool has_room(std::size_t buffers) override;
  [[nodiscard]] overflow on_overflow() const override;
  void next_segment(std::uint64_t time, std::uint64_t events, std::uint64_t lost) override;
  void add(etl::buffer& full, std::uint64_t time) override {
    writer_->add(full.records(), time);
    full.clear();
  }
  void add(const etl::stored_buffer& records, std::uint64_t time) { writer_->add(records, time); }
  [[nodiscard]] bool wants_commit() const override { return writer_->batch_is_full(); }
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  void wait() override { writer_->wait(); }
  void give_up(std::string reason) { writer_->give_up(std::move(reason)); }
  [[nodiscard]] const etl::time_anchor& anchor() const override { return position_.anchor; }
  [[nodiscard]] state current_state() const override;

 private:
  [[nodiscard]] bool failed() const { return writer_->failed() || !rotation_failure_.empty(); }
  [[nodiscard]] etl::file_identity identity(const etl::time_anchor& anchor) const;
  [[nodiscard]] std::unique_ptr<etl::file_writer> create(const sink_position& position) const;
  void clear_earlier_series() const;

  std::string name_;
  std::string path_;
  session_settings settings_;
  sink_position position_;
  std::string rotation_failure_;
  std::atomic<std::uint64_t> file_size_ = 0;
  std::unique_ptr<etl::file_writer> writer_;
};

}  // namespace evtrace::inline v1::collect
