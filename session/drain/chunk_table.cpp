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

void tell_of_free_room(const detail::pool_view& pool) {
  // In steps of two, so that a lane's "epoch + 1" is never its initial 0.
  pool.header().free_epoch += 2;
  if (pool.settings.blocking_deadline_ns != 0) sys::futex_wake(pool.header().free_epoch);
}

}  // namespace

chunk_table::chunk_table(const pool& shared) : chunk_table{shared, fence_for(shared)} {}

chunk_table::chunk_table(const pool& shared, std::function<void()> fence)
    : pool_{shared}, fence_{std::move(fence)}, chunks_(shared.view().chunk_count()) {
  const std::uint64_t last = shared.area().checkpoints_made;
  const std::span<const chunk_progress> all = shared.progress_at(last);
  for (const chunk_progress& next : all.first(
           std::min<std::size_t>(all.size(), shared.area().checkpoints[last % 2].chunks_noted)))
    recovered_progress_[next.index] = next;
}

void chunk_table::update(std::uint32_t index, detail::chunk_claim claim, bool fenced) {
  if (!chunks_[index]) chunks_[index] = std::make_unique<tracked_chunk>();
  tracked_chunk& chunk = *chunks_[index];
  const detail::pool_view& view = pool_.view();
  const detail::chunk_head& head = view.head(index);
  if (claim != chunk.claim) {
    const auto recovered = recovered_progress_.extract(index);
    const std::uint32_t skip =
        recovered && recovered.mapped().ticket == claim.ticket ? recovered.mapped().events : 0;
    chunk = {.index = index, .claim = claim, .reader = {view.chunk(index, claim.room), skip}};
  }
  claimed_.push_back(&chunk);
  if (chunk.retired) return;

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

/// A writer takes a part, and then looks whether its block is still split. So one sees the other.
bool chunk_table::try_join_parts(std::uint32_t block, detail::chunk_claim splitting) const {
  const detail::pool_view& view = pool_.view();
  if (block < view.first_to_split()) return false;
  const auto are_all_free =
      [parts = view.claims().subspan(view.first_part_of(block), view.room_of_block())] {
        return std::ranges::all_of(parts, [](const auto& part) { return part.load().is_free(); });
      };
  if (!are_all_free()) return false;
  view.claims()[block] = {detail::chunk_claim::joining, splitting.room, splitting.ticket};
  const bool is_joined = are_all_free();
  view.claims()[block] = is_joined ? detail::chunk_claim{} : splitting;
  return is_joined;
}

std::span<tracked_chunk* const> chunk_table::scan() {
  in_use_.clear();
  claimed_.clear();
  free_blocks_ = 0;
  const bool fenced = fence_.has_passed();
  const std::uint32_t before = pool_.header().last_ticket;
  const std::uint32_t blocks = pool_.view().settings.block_count;
  const auto claims = pool_.view().claims();
  bool has_joined = false;
  for (std::uint32_t index = 0; index < claims.size(); ++index) {
    const detail::chunk_claim claim = claims[index].load();
    if (claim.is_free()) [[likely]] {
      free_blocks_ += index < blocks ? 1 : 0;
    } else if (index >= blocks || !claim.is_split()) {
      update(index, claim, fenced);
    } else if (try_join_parts(index, claim)) {
      ++free_blocks_;
      has_joined = true;
    }
  }
  if (has_joined) tell_of_free_room(pool_.view());
  recovered_progress_.clear();
  std::int32_t held = 0;
  for (const tracked_chunk* const chunk : in_use_) held += chunk->finished ? 0 : chunk->claim.room;
  pool_.header().room_held = held;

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
  retired_.push_back(chunk.index);
  retired_room_ += chunk.claim.room;
}

std::vector<chunk_progress> chunk_table::progress() const {
  std::vector<chunk_progress> result;
  result.reserve(recovered_progress_.size() + claimed_.size());
  for (const auto& [index, recovered] : recovered_progress_) result.push_back(recovered);
  for (const tracked_chunk* const chunk : claimed_)
    result.push_back({chunk->index, chunk->reader.events_done(), chunk->ticket()});
  return result;
}

void chunk_table::free_chunks(const detail::pool_view& pool,
                              std::span<const std::uint32_t> indices) {
  if (indices.empty()) return;
  for (const std::uint32_t index : indices) {
    pool.head(index).published = 0;
    pool.claims()[index] = detail::chunk_claim{};
  }
  if (const std::uint32_t lowest = std::ranges::min(indices);
      lowest < pool.header().next_whole_block)
    pool.header().next_whole_block = lowest;
  tell_of_free_room(pool);
}

void chunk_table::revoke_idle() {
  std::vector<bool> is_held(pool_.view().settings.block_count);
  for (const tracked_chunk* const chunk : in_use_) {
    if (!chunk->finished) is_held[pool_.view().block_of(chunk->index)] = true;
  }
  if (static_cast<std::size_t>(std::ranges::count(is_held, true)) <= is_held.size() / 2 ||
      !fence_.has_passed())
    return;
  bool any = false;
  for (tracked_chunk* chunk : in_use_) {
    // A smallest one would only be replaced by another.
    if (!chunk->idle || chunk->finished || (chunk->claim.room == 1 && !running_out())) continue;
    std::uint32_t lease = chunk->ticket();
    if (pool_.view().front().seats[chunk->seat()].lease.compare_exchange_strong(lease, 0))
      chunk->revoked = any = true;
  }
  if (any) fence_.start();
}

void chunk_table::find_dead_writers() {
  std::map<std::uint32_t, bool> ended{{detail::vacated_token, true}};
  dead_seats_.clear();
  const std::span<detail::seat> used = seats();
  for (std::size_t index = 0; index < used.size(); ++index) {
    std::uint32_t token = used[index].process.load();
    if (token == 0) continue;
    if (!ended.contains(token)) ended[token] = pool_.writer_has_ended(token);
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
