#pragma once

#include <deque>

#include "support/open_spans.hpp"
#include "writer/encode/pending_event.hpp"

namespace evtrace::inline v1::collect {

/// The spans that a session has seen begin and not end, paired as a reader will pair them.
class open_span_list {
 public:
  static constexpr std::size_t max_spans = 1 << 17;

  struct entry : span_matching::open_span {
    const event_type* type = nullptr;
    std::uint64_t since = 0;
    guid activity{};
    std::uint64_t note = 0;  ///< It begins as 0, and is for whoever owns the list.
  };

  /// False if there is no room for it.
  bool begin(const writer_context& writer, const event_type& type, std::uint64_t time) {
    if (spares_.empty()) [[unlikely]] {
      if (entries_.size() == max_spans) return false;
      spares_.push_back(&entries_.emplace_back());
    }
    entry& begun = *spares_.back();
    spares_.pop_back();
    begun.type = &type;
    begun.since = time;
    begun.activity = writer.activity;
    begun.note = 0;
    open_.add(begun, stack_of(writer), home_of(writer, type), type.pairing);
    return true;
  }

  /// The one that this Stop ends, or null.
  entry* partner_of(const writer_context& writer, const event_type& stop) {
    return static_cast<entry*>(
        open_.partner_of(stack_of(writer), home_of(writer, stop), stop.pairing));
  }

  void remove(entry& ended) {
    open_.remove(ended);
    spares_.push_back(&ended);
  }

  /// Null if none is open.
  [[nodiscard]] entry* oldest() const { return static_cast<entry*>(open_.all().oldest); }

 private:
  static guid home_of(const writer_context& writer, const event_type& type) {
    return span_matching::home_of(type.definition == nullptr, writer.activity);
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

  span_matching::open_spans open_;
  std::deque<entry> entries_;
  std::vector<entry*> spares_;
  std::map<span_matching::thread_id, span_matching::span_stack> stacks_;
  std::array<span_matching::span_stack*, 256> recent_{};
};

}  // namespace evtrace::inline v1::collect
