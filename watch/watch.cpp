#include <pthread.h>

#include <algorithm>
#include <evtrace/watch.hpp>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "watch/breakpoint.hpp"
#include "watch/page_rules.hpp"
#include "watch/traps.hpp"

namespace evtrace::inline v1 {
namespace watching {
namespace {

/// The process's watches, and what the kernel has been told of them.
class watch_table {
 public:
  static watch_table& instance() {
    static watch_table& table = *new watch_table;  // Never destroyed: a watch may be a static.
    return table;
  }

  void add(watched_range* range) {
    const std::scoped_lock lock{mutex_};
    std::string no_pages = range->wanted.reads
                               ? "only the hardware can watch reads"
                               : "page protection is not allowed (allow_page_protection)";
    if (range->wanted.may_use_pages) {
      no_pages = objection_to_pages(range->wanted, pages_);
      range->wanted.may_use_pages = no_pages.empty();
    }
    ranges_.push_back(range);
    const std::string no_hardware = arrange();
    if (no_hardware.empty()) return;
    ranges_.pop_back();
    arrange();
    throw error{"watch '" + range->name + "': " + no_hardware + ", and " + no_pages};
  }

  void remove(watched_range* range) {
    const std::scoped_lock lock{mutex_};
    std::erase(ranges_, range);
    arrange(true);
  }

 private:
  watch_table() {
    ::pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                     [] {
                       forget_other_threads();
                       instance().mutex_.unlock();
                     });
  }

  /// Returns why some watch cannot be served, or nothing. `anyway` serves the others regardless.
  std::string arrange(bool anyway = false) {
    std::vector<request> requests;
    requests.reserve(ranges_.size());
    for (const watched_range* range : ranges_) requests.push_back(range->wanted);
    publish({ranges_, {pages_.begin(), pages_.end()}});
    std::string reason = "the processor's debug registers are too few or in use";
    // A debugger may hold some slots, and only trying shows that.
    for (std::size_t slots = debug_registers;;) {
      const plan chosen = make_plan(requests, slots);
      for (std::size_t i = 0; i < requests.size() && !anyway; ++i) {
        if (!chosen.in_hardware[i] && !requests[i].may_use_pages) return reason;
      }
      const int refusal = set_breakpoints(chosen.pieces);
      if (refusal == 0) {
        set_pages(chosen);
        return {};
      }
      slots = refusal == ENOSPC ? slots - 1 : 0;
      if (refusal != ENOSPC)
        reason =
            "the kernel denies perf_event_open (" + std::generic_category().message(refusal) + ")";
    }
  }

  int set_breakpoints(const std::vector<piece>& pieces) {
    std::erase_if(breakpoints_, [&](const auto& entry) {
      return !std::ranges::binary_search(pieces, entry.first);
    });
    for (const piece& next : pieces) {
      const auto entry = breakpoints_.try_emplace(next, next).first;
      if (const int refusal = entry->second.refusal()) {
        breakpoints_.erase(entry);
        return refusal;
      }
    }
    return 0;
  }

  void set_pages(const plan& chosen) {
    std::set<std::uintptr_t> wanted;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const request& range = ranges_[i]->wanted;
      const bool by_pages = !chosen.in_hardware[i] && range.may_use_pages;
      ranges_[i]->mechanism = by_pages                ? watch_mechanism::page_protection
                              : chosen.in_hardware[i] ? watch_mechanism::hardware
                                                      : watch_mechanism::none;
      for (std::uintptr_t page = range.address & ~(page_size - 1);
           by_pages && page < range.address + range.size; page += page_size)
        wanted.insert(page);
    }
    // The handlers know a page before it closes. It opens before they forget it, and once more
    // after, in case a step that was under way has closed it again.
    const std::set<std::uintptr_t> before = std::exchange(pages_, wanted);
    std::vector<std::uintptr_t> opening;
    std::ranges::set_difference(before, wanted, std::back_inserter(opening));
    for (const std::uintptr_t page : opening) set_protection(page, true);
    publish({ranges_, {wanted.begin(), wanted.end()}});
    for (const std::uintptr_t page : opening) set_protection(page, true);
    for (const std::uintptr_t page : wanted) {
      if (!before.contains(page)) set_protection(page, false);
    }
  }

  std::mutex mutex_;
  std::vector<watched_range*> ranges_;
  std::map<piece, breakpoint> breakpoints_;
  std::set<std::uintptr_t> pages_;
};

}  // namespace
}  // namespace watching

watch::watch(std::span<const std::byte> range, const watch_options& options) {
  if (range.empty()) throw error{"watch '" + options.name + "': the range is empty"};
  for (const int thread : options.threads) {
    if (thread <= 0 || detail::sys::thread_has_ended(detail::sys::process_id(),
                                                     static_cast<std::uint32_t>(thread)))
      throw error{"watch '" + options.name + "': this process has no thread " +
                  std::to_string(thread)};
  }
  range_ = watching::watched_range::create(range, options);
  try {
    watching::watch_table::instance().add(range_);
  } catch (const error&) {
    watching::watched_range::destroy(range_);
    throw;
  }
}

watch::~watch() {
  watching::watch_table::instance().remove(range_);
  watching::watched_range::destroy(range_);
}

watch_mechanism watch::mechanism() const noexcept { return range_->mechanism; }
std::uint64_t watch::hits() const noexcept { return range_->hits; }
std::uint64_t watch::false_hits() const noexcept { return range_->false_hits; }

}  // namespace evtrace::inline v1
