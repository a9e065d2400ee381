#include "support/open_spans.hpp"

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

void open_spans::file_all() {
  for (; first_unfiled_ != nullptr; first_unfiled_ = first_unfiled_->among_all.newer) {
    open_span& open = *first_unfiled_;
    span_chain& there = by_home_[key_of(open.home, open.stack->thread)];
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
  const auto home = by_home_.find(key_of(open.home, open.stack->thread));
  if (const std::uint64_t id = home->second.index_id; id != 0) {
    for (const likeness how : all_likenesses)
      index_.erase({id, traits_of(how, open.pairing, open.stack->thread), open.order});
  }
  take_from<&open_span::at_home>(home->second, open);
  if (home->second.size == 0) by_home_.erase(home);
}

const span_chain* open_spans::search_home(const guid& home, const thread_id& thread) {
  file_all();
  const auto found = by_home_.find(key_of(home, thread));
  return found != by_home_.end() ? &found->second : nullptr;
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
