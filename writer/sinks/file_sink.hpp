#pragma once

#include <memory>

#include "writer/files/file_store.hpp"
#include "writer/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

struct file_plan {
  std::string session_name;
  std::string path;
  std::uint64_t buffer_size = 0;
  std::uint64_t size_limit = 0;     ///< Of each file. 0 is none.
  std::uint32_t files_to_keep = 0;  ///< 0 is all.
  bool rotate = false;
  bool overwrite = false;
  bool write_through = false;
  etl::buffer_form form{};
};

/// One file, or rotating files.
class file_sink final : public storing_sink {
 public:
  /// Rotating files go on from the last that exists, unless the session overwrites.
  file_sink(file_store& files, file_plan plan, const etl::time_anchor& anchor);
  /// Carries on the file of a session whose collector died, without its size limit.
  file_sink(file_store& files, file_plan plan, const sink_position& position, etl::buffer& open);

  [[nodiscard]] bool has_room(std::size_t buffers) override;
  [[nodiscard]] overflow on_overflow() const override;
  void next_segment(const trace_totals& so_far) override;
  void store(const etl::stored_buffer& records, std::uint64_t time) override {
    writer_->add(records, time);
  }
  void give_up(std::string reason) override { writer_->give_up(std::move(reason)); }
  [[nodiscard]] bool wants_commit() const override { return writer_->batch_is_full(); }
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  void wait() override { writer_->wait(); }
  [[nodiscard]] const etl::time_anchor& anchor() const override { return position_.anchor; }
  [[nodiscard]] state current_state() const override;

 private:
  [[nodiscard]] bool failed() const { return writer_->failed() || !rotation_failure_.empty(); }
  [[nodiscard]] etl::file_identity identity(const etl::time_anchor& anchor) const;
  [[nodiscard]] std::unique_ptr<etl::file_writer> create(const sink_position& position) const;
  [[nodiscard]] std::uint32_t first_number() const;
  void delete_all_but(std::uint32_t newest) const noexcept;

  file_store& files_;
  file_plan plan_;
  sink_position position_;
  std::string rotation_failure_;
  std::uint32_t keep_at_next_commit_ = 0;  ///< So many files; 0: all.
  std::atomic<std::uint64_t> file_size_ = 0;
  std::unique_ptr<etl::file_writer> writer_;
};

}  // namespace evtrace::inline v1::collect
