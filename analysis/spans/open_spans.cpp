#include "analysis/spans/open_spans.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t max_spares = 256;
constexpr std::size_t max_unindexed = 32;
constexpr std::array all_likenesses{likeness::pairing_and_thread, likeness::pairing_and_process,
                                    likeness::pairing, likeness::thread};

template <open_span::links open_span::* Links>
void append_to(span_chain& chain, open_span& added) {
  added.*Links = {chain.newest, nullptr};
  (chain.newest != nullptr ? (chain.newest->*Links).newer : chain.oldest) = &added;
  chain.newest = &added;
  ++chain.size;
}

template <open_span::links open_span::* Links>
void take_from(span_chain& chain, open_span& taken) {
  const auto [older, newer] = taken.*Links;
  (older != nullptr ? (older->*Links).newer : chain.oldest) = newer;
  (newer != nullptr ? (newer->*Links).older : chain.newest) = older;
  --chain.size;
}

}  // namespace

open_spans::open_spans(bool may_spill)
    : pool_{{.max_blocks_per_chunk = 0, .largest_required_pool_block = 2 * etl::largest_record},
            may_spill ? &spill_ : std::pmr::new_delete_resource()} {}

/// The pool frees the spans, but a kept Start may own memory outside it.
open_spans::~open_spans() {
  for (const span_chain* chain : {&all_, &spares_}) {
    for (open_span* next = chain->oldest; next != nullptr; next = next->among_all.newer)
      drop_start(*next);
  }
}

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
    index_.emplace(index_key{id, traits_of(how, open.pairing, open.thread), open.serial}, &open);
}

open_span& open_spans::add(const span& begun, const span_home& home, std::uint32_t pairing) {
  open_span& open = spares_.size != 0 ? *spares_.newest : *allocator_.new_object<open_span>();
  if (spares_.size != 0) take_from<&open_span::among_all>(spares_, open);
  static_cast<span&>(open) = begun;
  open.home = home;
  open.pairing = pairing;
  append_to<&open_span::among_all>(all_, open);
  append_to<&open_span::on_thread>(stack_of(open.thread), open);
  if (home.activity == guid{}) ++at_threads_;
  if (first_unfiled_ == nullptr) first_unfiled_ = &open;
  return open;
}

void open_spans::find_stack(const thread_id& thread) {
  constexpr std::size_t max_idle_threads = 4096;
  if (last_stack_ != nullptr && last_stack_->size == 0 && stacks_.size() > max_idle_threads)
    stacks_.erase(last_thread_);
  last_thread_ = thread;
  last_stack_ = &stacks_[thread];
}

void open_spans::file_all() {
  for (; first_unfiled_ != nullptr; first_unfiled_ = first_unfiled_->among_all.newer) {
    open_span& open = *first_unfiled_;
    span_chain& there = by_home_[open.home];
    append_to<&open_span::at_home>(there, open);
    if (there.index_id != 0) {
      add_to_index(there.index_id, open);
    } else if (there.size > max_unindexed) {
      there.index_id = open.serial;
      for (open_span* next = there.oldest; next != nullptr; next = next->at_home.newer)
        add_to_index(there.index_id, *next);
    }
  }
}

void open_spans::keep_start(open_span& open, const decoded_event& start) {
  if (open.start == nullptr) open.start = allocator_.new_object<decode::kept_event>(&pool_);
  open.start->assign(start);
}

void open_spans::drop_start(open_span& open) {
  if (open.start != nullptr) allocator_.delete_object(std::exchange(open.start, nullptr));
}

void open_spans::unfile(open_span& open) {
  const auto home = by_home_.find(open.home);
  if (const std::uint64_t id = home->second.index_id; id != 0) {
    for (const likeness how : all_likenesses)
      index_.erase({id, traits_of(how, open.pairing, open.thread), open.serial});
  }
  take_from<&open_span::at_home>(home->second, open);
  if (home->second.size == 0) by_home_.erase(home);
}

void open_spans::remove(open_span& open) {
  if (first_unfiled_ == nullptr || open.serial < first_unfiled_->serial) unfile(open);
  if (first_unfiled_ == &open) first_unfiled_ = open.among_all.newer;
  if (open.home.activity == guid{}) --at_threads_;
  take_from<&open_span::on_thread>(stack_of(open.thread), open);
  take_from<&open_span::among_all>(all_, open);
  // A spare keeps the buffer of its Start, so a large one would stay with small spans.
  if (spares_.size < max_spares && open.weight < 4096)
    return append_to<&open_span::among_all>(spares_, open);
  drop_start(open);
  allocator_.delete_object(&open);
}

open_span* open_spans::latest(const span_chain& home, likeness how, std::uint32_t pairing,
                              const thread_id& thread) const {
  const traits wanted = traits_of(how, pairing, thread);
  for (open_span* next = home.newest; next != nullptr; next = next->at_home.older) {
    if (traits_of(how, next->pairing, next->thread) == wanted) return next;
    if (home.index_id != 0) break;
  }
  if (home.index_id == 0) return nullptr;
  auto found = index_.upper_bound({home.index_id, wanted, UINT64_MAX});
  if (found == index_.begin()) return nullptr;
  const auto& [id, its_traits, serial] = (--found)->first;
  return id == home.index_id && its_traits == wanted ? found->second : nullptr;
}

}  // namespace evtrace::inline v1::analysis
