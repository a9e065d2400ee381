#include "support/open_spans.hpp"

#include <utility>

namespace evtrace::inline v1::span_matching {
namespace {

constexpr std::size_t max_unindexed = 32;
constexpr std::array all_likenesses{likeness::pairing_and_thread, likeness::pairing_and_process,
                                    likeness::pairing, likeness::thread};

}  // namespace

open_spans::traits open_spans::traits_of(likeness how, std::uint32_t pairing,
                                         const thread_id& thread) {
  switch (how) {
    case likeness::pairing_and_process: return {how, pairing, {thread.recording, thread.process}};
    case likeness::pairing: return {how, pairing, {}};
    case likeness::thread: return {how, 0, thread};
    default: return {how, pairing, thread};
  }
}

void open_spans::add_to_index(std::uint64_t id, open_span& open) {
  for (const likeness how : all_likenesses)
    index_[{id, traits_of(how, open.pairing, open.stack->thread), open.order}] = &open;
}

/// The link that leads to its chain. It is null if there is none.
inline open_spans::home_chain*& open_spans::link_to(const guid& home, const thread_id& thread) {
  const bool is_on_thread = home == guid{};
  const std::uint64_t hash = is_on_thread ? (std::uint64_t{thread.process} << 32 | thread.thread) +
                                                (thread.recording << 22)
                                          : detail::family_of(home) + detail::span_number_of(home);
  home_chain** link =
      &buckets_[(hash ^ hash >> 32) * detail::activity_spread >> 32 & (buckets_.size() - 1)];
  while (*link != nullptr && ((*link)->home != home || (is_on_thread && (*link)->thread != thread)))
    link = &(*link)->next;
  return *link;
}

inline open_spans::home_chain& open_spans::chain_for(const open_span& open) {
  if (spare_homes_ == nullptr) [[unlikely]] {
    if (4 * homes_.size() >= buckets_.size()) {
      buckets_.assign(2 * buckets_.size(), nullptr);
      for (home_chain& known : homes_) (link_to(known.home, known.thread) = &known)->next = nullptr;
    }
    spare_homes_ = &homes_.emplace_back();
  }
  home_chain*& link = link_to(open.home, open.stack->thread);
  if (link == nullptr) {
    link = std::exchange(spare_homes_, spare_homes_->next);
    link->index_id = 0;
    link->home = open.home;
    link->thread = open.stack->thread;
    link->next = nullptr;
  }
  return *link;
}

void open_spans::file_all() {
  for (; first_unfiled_ != nullptr; first_unfiled_ = first_unfiled_->among_all.newer) {
    open_span& open = *first_unfiled_;
    span_chain& there = chain_for(open);
    append_to<&open_span::at_home>(there, open);
    if (there.index_id != 0) {
      add_to_index(there.index_id, open);
    } else if (there.size > max_unindexed) {
      there.index_id = open.order;
      for (open_span* next = there.oldest; next != nullptr; next = next->at_home.newer)
        add_to_index(there.index_id, *next);
    }
  }
}

void open_spans::unfile(open_span& open) {
  home_chain*& link = link_to(open.home, open.stack->thread);
  home_chain& home = *link;
  if (const std::uint64_t id = home.index_id; id != 0) {
    for (const likeness how : all_likenesses)
      index_.erase({id, traits_of(how, open.pairing, open.stack->thread), open.order});
  }
  take_from<&open_span::at_home>(home, open);
  if (home.size == 0) link = std::exchange(home.next, std::exchange(spare_homes_, &home));
}

const span_chain* open_spans::search_home(const guid& home, const thread_id& thread) {
  file_all();
  return link_to(home, thread);
}

open_span* open_spans::search_partner(const thread_id& thread, const guid& home,
                                      std::uint32_t pairing) {
  const span_chain* const there = at(home, thread);
  if (there == nullptr) return nullptr;
  if (there->size == 1) return there->newest->pairing == pairing ? there->newest : nullptr;
  for (const likeness how :
       {likeness::pairing_and_thread, likeness::pairing_and_process, likeness::pairing}) {
    if (open_span* const found = latest(*there, how, pairing, thread)) return found;
  }
  return nullptr;
}

open_span* open_spans::latest(const span_chain& home, likeness how, std::uint32_t pairing,
                              const thread_id& thread) const {
  const traits wanted = traits_of(how, pairing, thread);
  for (open_span* next = home.newest; next != nullptr; next = next->at_home.older) {
    if (traits_of(how, next->pairing, next->stack->thread) == wanted) return next;
    if (home.index_id != 0) break;
  }
  if (home.index_id == 0) return nullptr;
  auto found = index_.upper_bound({home.index_id, wanted, UINT64_MAX});
  if (found == index_.begin()) return nullptr;
  const auto& [id, its_traits, order] = (--found)->first;
  return id == home.index_id && its_traits == wanted ? found->second : nullptr;
}

}  // namespace evtrace::inline v1::span_matching
