#include "writer/sinks/compressing_sink.hpp"

#include <algorithm>
#include <utility>

namespace evtrace::inline v1::collect {

bool compressing_sink::has_room(std::size_t buffers) {
  // Only near a size limit does it matter how small those under way will be.
  if (next_->has_room(buffers + not_yet_stored_)) return true;
  if (filled_ != 0) hand_over();
  thread_.wait();
  return next_->has_room(buffers);
}

void compressing_sink::next_segment(const trace_totals& so_far) {
  thread_.wait();
  next_->next_segment(so_far);
}

void compressing_sink::add(etl::buffer& full, std::uint64_t time) {
  if (filled_ == filling_.size()) filling_.emplace_back();
  full_buffer& added = filling_[filled_++];
  added.records = full.take(added.storage);
  added.time = time;
  ++not_yet_stored_;
  uncommitted_ += buffer_size_;
  // A few batches of slack, or the two threads would take turns on one core.
  const bool thread_is_busy = not_yet_stored_ > filled_;
  if (filled_ * buffer_size_ >= (thread_is_busy ? 4 * batch_size : batch_size)) hand_over();
}

void compressing_sink::commit(etl::buffer& open, etl::commit_request request, completion done) {
  if (!open.empty()) add(open, request.ticks);
  uncommitted_ = 0;
  hand_over([this, request, done = std::move(done)]() mutable {
    etl::buffer nothing_open{sizeof(etl::buffer_header)};
    next_->commit(nothing_open, request, std::move(done));
  });
}

void compressing_sink::wait() {
  thread_.wait();
  next_->wait();
}

void compressing_sink::hand_over(std::function<void()> then) {
  thread_.wait();
  std::swap(filling_, compressing_);
  thread_.run([this, count = std::exchange(filled_, 0), then = std::move(then)] {
    try {
      std::size_t stored = 1;
      for (const full_buffer& full : std::span{compressing_}.first(count)) {
        const etl::stored_buffer compressed = compressor_.compress(full.records);
        stored += compressed.bytes.size();
        next_->store(compressed, full.time);
        --not_yet_stored_;
      }
      commit_size_ =
          std::clamp(batch_size * count * buffer_size_ / stored, batch_size, 8 * batch_size);
    } catch (const std::exception& cause) {
      next_->give_up(cause.what());
    }
    if (then) then();
  });
}

std::unique_ptr<sink> compressed_if_asked(std::unique_ptr<storing_sink> next, etl::buffer_form form,
                                          std::size_t buffer_size) {
  if (!form.is_compressed) return next;
  return std::make_unique<compressing_sink>(std::move(next), form.is_packed, buffer_size);
}

}  // namespace evtrace::inline v1::collect
