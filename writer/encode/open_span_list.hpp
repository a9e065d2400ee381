#pragma once

#include <deque>

#include "support/open_spans.hpp"
#include "writer/encode/saved_event.hpp"

namespace evtrace::inline v1::collect {

/// The spans that a session has seen begin and not end, paired as a reader will pair them.
class open_span_list {
 public:
  static constexpr std::size_t max_spans = 1 << 17;

  struct entry : span_matching::open_span {
    const event_type* type = nullptr;
    std::uint64_t since = 0;
    guid activity{};
    std::uint32_t token = 0;        ///< Of its process, which gets another at an exec.
    std::uint64_t checked_age = 0;  ///< When a trigger last looked at it.

    // These are for a ring.
    std::unique_ptr<saved_event> start{};
    std::uint64_t number = 0;     ///< Of its Start among the events. It is 0 if that is not saved.
    std::uint64_t stored_at = 0;  ///< The ring's offset of the newest copy of that.
    bool is_left_out = false;     ///< By sampling.
  };

  /// If there is no room, the oldest gives way.
  entry* begin(const writer_context& writer, const event_type& type, std::uint64_t time) {
    if (spares_.empty()) [[unlikely]] {
      has_overflowed_ = entries_.size() == max_spans;
      has_overflowed_ ? give_up(static_cast<entry&>(*open_.all().oldest))
                      : spares_.push_back(&entries_.emplace_back());
    }
    entry& begun = *spares_.back();
    spares_.pop_back();
    begun.type = &type;
    begun.since = time;
    begun.activity = writer.activity;
    begun.token = writer.origin.token;
    begun.checked_age = begun.number = 0;
    open_.add(begun, stack_of(writer), home_of(writer.activity, type), type.pairing);
    if (may_be_mispaired(type, writer.activity)) lose_track(time);
    return &begun;
  }

  /// Whether this list may be spared both, if the Start is on top of the Stop's thread.
  static bool are_sure_pair(const event_type& start, const guid& begun_in, const event_type& stop,
                            const guid& ended_in) {
    return start.pairing == stop.pairing && home_of(begun_in, start) == home_of(ended_in, stop) &&
           !may_be_mispaired(start, begun_in);
  }

  /// The one that this Stop ends, or null.
  entry* partner_of(const writer_context& writer, const event_type& stop) {
    return static_cast<entry*>(
        open_.partner_of(stack_of(writer), home_of(writer.activity, stop), stop.pairing));
  }

  /// False if the large ones take too much memory already.
  bool save_start(entry& begun, const writer_context& writer, const pending_event& event) {
    const std::size_t size = event.untrusted_payload.size() + event.untrusted_stack.size();
    if (size > max_small_start && large_starts_ + size > max_large_starts) return false;
    if (!begun.start) begun.start = std::make_unique<saved_event>();
    begun.start->assign(writer, event, begun.since);
    if (size > max_small_start) large_starts_ += size;
    return true;
  }

  void remove(entry& ended) {
    if (ended.start && ended.start->size() > max_small_start) [[unlikely]]
      large_starts_ -= std::exchange(ended.start, nullptr)->size();
    open_.remove(ended);
    spares_.push_back(&ended);
  }

  /// Removes one that has had no Stop.
  void give_up(entry& open) {
    lose_track(open.since);
    remove(open);
  }
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }

  /// `visit` may remove the one that it is given. The oldest comes first.
  template <class Visit>
  void for_each(Visit visit) const {
    for (auto* next = open_.all().oldest; next != nullptr;)
      visit(static_cast<entry&>(*std::exchange(next, next->among_all.newer)));
  }

  template <class Visit>
  void for_each_of(std::uint32_t process, Visit visit) const {
    for (auto stack = stacks_.lower_bound({0, process, 0});
         stack != stacks_.end() && stack->first.process == process; ++stack) {
      for (auto* next = stack->second.oldest; next != nullptr;)
        visit(static_cast<entry&>(*std::exchange(next, next->on_thread.newer)));
    }
  }

  /// A reader may take a span that began then for open, whatever this list has.
  void lose_track(std::uint64_t time) { untracked_since_ = std::min(untracked_since_, time); }
  [[nodiscard]] bool has_lost_track() const { return untracked_since_ != UINT64_MAX; }

  /// No span that a reader takes for open is older.
  [[nodiscard]] std::uint64_t open_since(std::uint64_t now) const {
    const auto* const oldest = static_cast<const entry*>(open_.all().oldest);
    return std::min(oldest != nullptr ? oldest->since : now, untracked_since_);
  }

 private:
  static constexpr std::size_t max_small_start = 256;
  static constexpr std::size_t max_large_starts = 32 << 20;

  static guid home_of(const guid& activity, const event_type& type) {
    return span_matching::home_of(type.definition == nullptr, activity);
  }

  /// Threads may share the activity of a plain Start. A reader that began later could mispair
  /// those.
  static bool may_be_mispaired(const event_type& start, const guid& activity) {
    return start.definition != nullptr && !start.is_of_span() && activity != guid{};
  }

  span_matching::span_stack& stack_of(const writer_context& writer) {
    const span_matching::thread_id id{0, writer.thread.process_id, writer.thread.thread_id};
    span_matching::span_stack*& recent = recent_[id.thread % recent_.size()];
    if (recent == nullptr || recent->thread != id) [[unlikely]]
      recent = &find_stack(id);
    return *recent;
  }

  [[gnu::noinline]] span_matching::span_stack& find_stack(const span_matching::thread_id& id) {
    if (stacks_.size() > 4096 + 2 * open_.all().size) {
      std::erase_if(stacks_, [](const auto& next) { return next.second.size == 0; });
      recent_ = {};
    }
    span_matching::span_stack& stack = stacks_[id];
    stack.thread = id;
    return stack;
  }

  bool has_overflowed_ = false;
  std::size_t large_starts_ = 0;  ///< Bytes.
  std::uint64_t untracked_since_ = UINT64_MAX;
  span_matching::open_spans open_;
  std::deque<entry> entries_;
  std::vector<entry*> spares_;
  std::map<span_matching::thread_id, span_matching::span_stack> stacks_;
  std::array<span_matching::span_stack*, 256> recent_{};
};

}  // namespace evtrace::inline v1::collect
