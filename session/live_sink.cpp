#include "session/live_sink.hpp"

namespace evtrace::inline v1::collect {

void live_sink::add(etl::buffer& full, std::uint64_t /*time*/) {
  const byte_view records = full.take().bytes;
  total_bytes_ += records.size();
  queued_bytes_ += records.size();
  const std::scoped_lock lock{mutex_};
  queue_.emplace_back(records.begin(), records.end());
  changed_.notify_one();
}

void live_sink::commit(etl::buffer& open, etl::commit_request request, completion done) {
  clock_step_ = request.clock_step;
  if (!open.empty()) add(open, request.ticks);
  done(true, {.anchor = anchor_});
  const std::scoped_lock lock{mutex_};
  closed_ = request.kind == etl::commit_kind::close;
  if (closed_) changed_.notify_one();
}

bool live_sink::take(std::vector<std::byte>& records, std::chrono::milliseconds patience) {
  std::unique_lock lock{mutex_};
  changed_.wait_for(lock, patience, [this] { return closed_ || !queue_.empty(); });
  records.clear();
  if (queue_.empty()) return !closed_;
  records = std::move(queue_.front());
  queue_.pop_front();
  queued_bytes_ -= records.size();
  return true;
}

}  // namespace evtrace::inline v1::collect
