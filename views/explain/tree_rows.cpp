#include "views/explain/tree_rows.hpp"

#include <queue>
#include <set>

namespace evtrace::inline v1::views {
namespace {

using analysis::span_node;
using analysis::timed_event;

class row_chooser {
 public:
  row_chooser(const analysis::explanation& request, std::size_t most) : request_{request} {
    for (const span_node* node = request.slow_span; node != nullptr; node = node->above)
      shown_.insert(node);
    offer_contents(*request.root);
    for (std::size_t left = most; left != 0 && !offers_.empty(); --left) {
      const offer best = offers_.top();
      offers_.pop();
      shown_.insert(best.item);
      if (best.span != nullptr) offer_contents(*best.span);
    }
  }

  void list(const span_node& node, std::size_t depth, std::vector<tree_row>& rows) const {
    rows.push_back({depth, &node});
    const auto skipped = [&]() -> tree_row& {
      const tree_row& last = rows.back();
      if (last.span != nullptr || last.event != nullptr || last.depth != depth + 1)
        rows.push_back({depth + 1});
      return rows.back();
    };
    auto event = node.events.begin();
    const auto list_events_before = [&](analysis::nanoseconds time) {
      for (; event != node.events.end() && event->time < time; ++event) {
        if (shown_.contains(&*event)) {
          rows.push_back({depth + 1, nullptr, &*event});
        } else {
          ++skipped().events_skipped;
        }
      }
    };
    for (const auto& child : node.children) {
      list_events_before(child->time.start);
      if (shown_.contains(child.get())) {
        list(*child, depth + 1, rows);
      } else {
        ++skipped().spans_skipped;
      }
    }
    list_events_before(INT64_MAX);
    if (node.children_left_out != 0) skipped().spans_skipped += node.children_left_out;
    if (node.events_left_out != 0) skipped().events_skipped += node.events_left_out;
  }

 private:
  struct offer {
    double worth;
    const void* item;
    const span_node* span;
    bool operator<(const offer& other) const { return worth < other.worth; }
  };

  /// Worth is a share of the request's time. That of events falls with each further one.
  void offer_contents(const span_node& node) {
    const auto whole = static_cast<double>(request_.root->time.length() + 1);
    for (const auto& child : node.children) {
      const bool is_odd = child->is_critical || !child->duration() || shown_.contains(child.get());
      offers_.push({static_cast<double>(child->time.length()) / whole + (is_odd ? 1 : 0),
                    child.get(), child.get()});
    }
    const double share = static_cast<double>(node.time.length()) / whole;
    double ordinary = 0;
    double warnings = 0;
    for (const timed_event& inside : node.events) {
      const bool is_at_slow_part =
          inside.time == request_.slow_part.start || inside.time == request_.slow_part.end;
      const bool is_warning = inside.event->type->is_warning_or_worse();
      const double place = is_warning ? ++warnings : ++ordinary;
      offers_.push({is_at_slow_part ? 1 : (is_warning ? 1 : share / 10) / (place * place), &inside,
                    nullptr});
    }
  }

  const analysis::explanation& request_;
  std::priority_queue<offer> offers_;
  std::set<const void*> shown_;
};

}  // namespace

std::string tree_row::skipped_text() const {
  const auto more = [](std::uint64_t count, const std::string& thing) {
    return count == 0 ? "" : counted(count, "more " + thing);
  };
  return "... " + more(spans_skipped, "span") +
         (spans_skipped != 0 && events_skipped != 0 ? " and " : "") + more(events_skipped, "event");
}

std::vector<tree_row> rows_of(const analysis::explanation& request, std::size_t most) {
  std::vector<tree_row> rows;
  row_chooser{request, most}.list(*request.root, 0, rows);
  return rows;
}

}  // namespace evtrace::inline v1::views
