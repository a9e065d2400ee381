#include "session/drain/chunk_table.hpp"

#include <algorithm>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <map>
#include <utility>

namespace evtrace::inline v1::collect {
namespace {

constexpr std::uint64_t patience_with_writers_ns = 1'000'000'000;

std::function<void()> fence_for(const pool& shared) {
  return [&shared, own = shared.description().self_recording, told = false]() mutable {
    if (fence_all_threads(own) || std::exchange(told, true)) return;
    shared.note(
        "the kernel refused membarrier, so each buffer is taken back from its writer after a wait "
        "of 10 ms instead");
  };
}

}  // namespace

chunk_table::chunk_table(const pool& shared) : chunk_table{shared, fence_for(shared)} {}

chunk_table::chunk_table(const pool& shared, std::function<void()> fence)
    : pool_{shared}, fence_{std::move(fence)}, chunks_(shared.view().settings.chunk_count) {
  const auto progress = shared.progress_at(shared.area().checkpoints_made);
  recovered_progress_.assign(progress.begin(), progress.end());
}

void chunk_table::update(std::size_t index, bool fenced) {
  tracked_chunk& chunk = chunks_[index];
  const detail::pool_view& view = pool_.view();
  const detail::chunk_head& head = view.head(index);
  if (const detail::chunk_claim claim = head.claim.load(); claim != chunk.claim) {
    const chunk_progress progress = std::exchange(recovered_progress_[index], {});
    const std::uint32_t skip = progress.ticket == claim.ticket ? progress.events : 0;
    chunk = {.claim = claim, .reader = {{view.chunk(index), view.settings.chunk_size}, skip}};
  }
  if (chunk.claim.is_free()) ++free_;
  if (chunk.claim.is_free() || chunk.retired) return;
  // Decided before the position is read, which is then the final one.
  const detail::seat& writer = view.front().seats[chunk.seat()];
  chunk.fenced = chunk.revoked && (chunk.fenced || fenced);
  if (chunk.fenced && (writer.busy.load() == 0 || writer.lease.load() != 0)) chunk.finished = true;
  if (std::ranges::binary_search(dead_seats_, chunk.seat())) chunk.finished = true;
  const std::uint64_t published = head.published.load();
  chunk.idle = published != 0 && std::exchange(chunk.published, published) == published;
  const detail::chunk_position position{published};
  if (position.sealed) chunk.finished = true;
  chunk.reader.extend(position);
  in_use_.push_back(&chunk);
}

std::span<tracked_chunk* const> chunk_table::scan() {
  in_use_.clear();
  free_ = 0;
  const bool fenced = fence_.has_passed();
  const std::uint32_t before = pool_.header().last_ticket;
  for (std::size_t index = 0; index < chunks_.size(); ++index) update(index, fenced);
  for (const std::size_t index : std::exchange(dead_seats_, {})) {
    detail::seat& vacated = pool_.view().front().seats[index];
    vacated.busy = 0;
    vacated.lease = 0;
    vacated.process = 0;
  }
  // Tickets wrap around, so they are ordered by their distance behind the latest.
  const std::uint32_t newest = pool_.header().last_ticket;
  // One that was claimed during the scan waits: its writer's chunk before it may have been missed.
  std::erase_if(in_use_, [&](const tracked_chunk* chunk) {
    return chunk->ticket() - before - 1 < newest - before;
  });
  std::ranges::sort(in_use_, {}, [newest](const tracked_chunk* chunk) {
    return std::pair{chunk->seat(), chunk->ticket() - newest - 1};
  });
  return in_use_;
}

void chunk_table::retire(tracked_chunk& chunk) {
  chunk.retired = true;
  retired_.push_back(static_cast<std::uint32_t>(&chunk - chunks_.data()));
}

std::vector<chunk_progress> chunk_table::progress() const {
  std::vector<chunk_progress> result = recovered_progress_;
  for (std::size_t index = 0; index < chunks_.size(); ++index) {
    const tracked_chunk& chunk = chunks_[index];
    if (!chunk.claim.is_free()) result[index] = {chunk.reader.events_done(), chunk.ticket()};
  }
  return result;
}

void chunk_table::free_chunks(const detail::pool_view& pool,
                              std::span<const std::uint32_t> indices) {
  if (indices.empty()) return;
  for (const std::uint32_t index : indices) {
    pool.head(index).published = 0;
    pool.head(index).claim = detail::chunk_claim{};
  }
  // In steps of two, so that a lane's "epoch + 1" is never its initial 0.
  pool.header().free_epoch += 2;
  if (pool.settings.blocking_deadline_ns != 0) sys::futex_wake(pool.header().free_epoch);
}

bool chunk_table::should_free() const {
  return !retired_.empty() && (running_out() || retired_.size() >= chunks_.size() / 4);
}

void chunk_table::revoke_idle() {
  const auto held = std::ranges::count(in_use_, false, &tracked_chunk::finished);
  if (!running_out() || static_cast<std::size_t>(held) <= chunks_.size() / 2) return;
  if (!fence_.has_passed()) return;
  bool any = false;
  for (tracked_chunk* chunk : in_use_) {
    std::uint32_t lease = chunk->ticket();
    if (chunk->idle && !chunk->finished &&
        pool_.view().front().seats[chunk->seat()].lease.compare_exchange_strong(lease, 0)) {
      chunk->revoked = any = true;
    }
  }
  if (any) fence_.start();
}

void chunk_table::find_dead_writers() {
  std::map<std::uint32_t, bool> ended{{detail::parked_token, true}, {detail::vacated_token, true}};
  dead_seats_.clear();
  const std::span<detail::seat> used = seats();
  for (std::size_t index = 0; index < used.size(); ++index) {
    std::uint32_t token = used[index].process.load();
    if (token == 0) continue;
    if (!ended.contains(token)) ended[token] = pool_.writer_has_ended(token);
    // A new writer may take the seat over first.
    if (ended[token] && used[index].process.compare_exchange_strong(token, detail::vacated_token))
      dead_seats_.push_back(index);
  }
}

std::uint64_t chunk_table::close() {
  detail::pool_header& header = pool_.header();
  header.closed = 1;
  header.free_epoch += 2;
  sys::futex_wake(header.free_epoch);
  for (detail::seat& writer : seats()) writer.lease = 0;
  find_dead_writers();
  const auto has_owner = [](const detail::seat& seat) {
    return seat.process != 0 && seat.process != detail::vacated_token;
  };
  if (std::ranges::any_of(seats(), has_owner)) {
    fence_.start();
    fence_.wait();
  }
  for (const std::uint64_t deadline = detail::boot_time() + patience_with_writers_ns;;
       find_dead_writers()) {
    std::uint64_t busy = 0;
    const std::span<detail::seat> used = seats();
    for (std::size_t index = 0; index < used.size(); ++index) {
      if (used[index].busy.load() != 0 && !std::ranges::binary_search(dead_seats_, index)) ++busy;
    }
    if (busy == 0 || detail::boot_time() >= deadline) return busy;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

}  // namespace evtrace::inline v1::collect
