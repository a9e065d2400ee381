#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <evtrace/detail/spans/activity_ids.hpp>

#include "analysis/spans/span.hpp"
#include "analysis/spilling_memory.hpp"
#include "analysis/trace_reading.hpp"

namespace evtrace::inline v1::analysis {

/// Where a Stop looks for its Start: in an activity, or else on a thread.
struct span_home {
  guid activity{};
  thread_id thread{};

  span_home(const guid& in, const thread_id& on)
      : activity{in}, thread{in == guid{} ? on : thread_id{}} {}
  friend bool operator==(const span_home&, const span_home&) = default;
};

struct open_span : span {
  struct links {
    open_span* older = nullptr;
    open_span* newer = nullptr;
  };

  span_home home{{}, {}};
  std::uint32_t pairing = 0;  ///< Equal for the Starts and Stops that may pair.
  model::event_descriptor descriptor{};
  selection::time began = selection::time::inside;
  std::size_t weight = 0;
  decode::kept_event* start = nullptr;  ///< Null unless open_spans::keep_start() was called.
  links among_all;
  links on_thread;  ///< Among those that its thread began.
  links at_home;
};

/// The ends of a list of open spans, which their links join.
struct span_chain {
  open_span* oldest = nullptr;
  open_span* newest = nullptr;
  std::size_t size = 0;
  std::uint64_t index_id = 0;  ///< Not 0 once a home has had too many spans to search one by one.
};

/// What an open span must have in common with a Stop or another event.
enum class likeness : std::uint8_t { pairing_and_thread, pairing_and_process, pairing, thread };

/// The spans that await their Stop, by age, by thread and by home. No operation slows down with
/// their number. Most spans end on top of their thread's stack, so one is filed under its home only
/// when somebody asks for a home while it is open.
class open_spans {
 public:
  /// Without `may_spill` all stays in memory, and the caller must bound their number.
  explicit open_spans(bool may_spill);
  open_spans(const open_spans&) = delete;
  open_spans& operator=(const open_spans&) = delete;
  ~open_spans();

  open_span& add(const span& begun, const span_home& home, std::uint32_t pairing);
  void keep_start(open_span& open, const decoded_event& start);
  void remove(open_span& open);

  [[nodiscard]] const span_chain& all() const { return all_; }

  /// The latest that the thread began, or null.
  [[nodiscard]] open_span* top_of(const thread_id& thread) { return stack_of(thread).newest; }

  /// Null if none is open there. Valid until the next change.
  [[nodiscard]] const span_chain* at(const span_home& home) {
    if (at_threads_ == 0 && home.activity == guid{}) return nullptr;
    file_all();
    const auto found = by_home_.find(home);
    return found != by_home_.end() ? &found->second : nullptr;
  }

  /// Null if none at that home is alike.
  [[nodiscard]] open_span* latest(const span_chain& home, likeness how, std::uint32_t pairing,
                                  const thread_id& thread) const;

 private:
  struct home_hash {
    std::size_t operator()(const span_home& home) const noexcept {
      return detail::family_of(home.activity) + detail::span_number_of(home.activity) +
             (*this)(home.thread);
    }
    std::size_t operator()(const thread_id& id) const noexcept {
      return (std::size_t{id.process} << 32 | id.thread) + id.recording * detail::activity_spread;
    }
  };

  /// The parts that a likeness ignores are 0.
  using traits = std::tuple<likeness, std::uint32_t, thread_id>;
  /// By the home's index_id, the traits and the serial.
  using index_key = std::tuple<std::uint64_t, traits, std::uint64_t>;

  static traits traits_of(likeness how, std::uint32_t pairing, const thread_id& thread);
  span_chain& stack_of(const thread_id& thread) {
    if (last_stack_ == nullptr || thread != last_thread_) [[unlikely]]
      find_stack(thread);
    return *last_stack_;
  }
  void find_stack(const thread_id& thread);
  void file_all();
  void unfile(open_span& open);
  void add_to_index(std::uint64_t id, open_span& open);
  void drop_start(open_span& open);

  spilling_memory spill_;
  std::pmr::unsynchronized_pool_resource pool_;
  std::pmr::polymorphic_allocator<> allocator_{&pool_};
  span_chain all_;
  span_chain spares_;
  open_span* first_unfiled_ = nullptr;  ///< All that are newer are unfiled too.
  boost::unordered_flat_map<thread_id, span_chain, home_hash> stacks_;
  thread_id last_thread_;
  span_chain* last_stack_ = nullptr;
  std::size_t at_threads_ = 0;  ///< Spans without an activity. Many traces have none.
  boost::unordered_flat_map<span_home, span_chain, home_hash, std::equal_to<>,
                            std::pmr::polymorphic_allocator<std::pair<const span_home, span_chain>>>
      by_home_{allocator_};
  std::pmr::map<index_key, open_span*> index_{allocator_};
};

}  // namespace evtrace::inline v1::analysis
