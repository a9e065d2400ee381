#include "analysis/where/events_where.hpp"

#include "analysis/spans/span_tracker.hpp"
#include "support/fail.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::analysis {
namespace {

/// What is known of one event, with a bit for each condition.
struct verdict {
  std::uint32_t back = 0;  ///< How many events earlier the Start of its span is, or 0.
  std::uint16_t decided = 0;
  std::uint16_t holds = 0;
};

void list_paths(const std::vector<model::field>& fields, const std::string& prefix,
                std::set<std::string>& into) {
  for (const model::field& field : fields) {
    into.insert(prefix + field.label());
    list_paths(field.members, prefix + field.label() + ".", into);
  }
}

class condition_judge {
 public:
  explicit condition_judge(std::span<const field_condition> conditions) : conditions_{conditions} {}

  /// By the event's own fields.
  verdict judge(const decoded_event& event) {
    verdict found;
    if (event.schema->bookkeeping || !may_decide(event)) return found;
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
      const std::optional<bool> holds = conditions_[i].holds_for(event, values_);
      const auto bit = static_cast<std::uint16_t>(1U << i);
      if (holds.has_value()) found.decided |= bit;
      if (holds.value_or(false)) found.holds |= bit;
    }
    return found;
  }

  void require_known_fields() const {
    for (const field_condition& condition : conditions_) {
      if (paths_.contains(condition.path())) continue;
      throw unknown_name{fmt::format(
          "--where: no event has a field '{}'; {}", condition.path(),
          paths_.empty() ? "they have no fields"
                         : nearest_names(condition.path(), {paths_.begin(), paths_.end()}))};
    }
  }

 private:
  bool may_decide(const decoded_event& event) {
    return has_some_field_.get(event, [&] {
      std::set<std::string> own;
      list_paths(event.schema->fields, "", own);
      paths_.insert(own.begin(), own.end());
      return std::ranges::any_of(
          conditions_, [&](const field_condition& next) { return own.contains(next.path()); });
    });
  }

  std::span<const field_condition> conditions_;
  std::set<std::string> paths_;
  decode::per_schema_cache<bool> has_some_field_;
  decode::value_formatter values_;
};

}  // namespace

std::vector<bool> events_where(std::span<const etl::trace_file> files, const trace_reading& read,
                               std::span<const field_condition> conditions) {
  condition_judge fields{conditions};
  spilling_memory memory;
  std::pmr::vector<verdict> verdicts{&memory};
  std::uint64_t stopped = 0;  // The serial of the span that the current event has ended.
  span_tracker tracker{files, span_tracker::starts::forgotten, [&](const span& ended, span_ends) {
                         if (!ended.was_never_open()) stopped = ended.serial;
                       }};
  read([&](const decoded_event& event, selection /*selected*/) {
    stopped = 0;
    const span* const begun = tracker.add(event);
    verdict own = fields.judge(event);
    std::uint64_t around = stopped;
    if (stopped != 0) {
      // The Start holds the verdict on both ends.
      verdicts[stopped - 1].decided |= std::exchange(own.decided, 0);
      verdicts[stopped - 1].holds |= std::exchange(own.holds, 0);
    } else if (const span* const owner =
                   begun != nullptr ? tracker.last_owner() : tracker.owner_of(event)) {
      around = owner->serial;
    }
    const std::uint64_t back = around != 0 ? tracker.events_seen() - around : 0;
    if (back > UINT32_MAX) fail("--where: a span holds more than the limit of 2^32 events");
    own.back = static_cast<std::uint32_t>(back);
    verdicts.push_back(own);
  });
  fields.require_known_fields();

  std::vector<bool> passes(verdicts.size());
  const unsigned all = (1U << conditions.size()) - 1;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    verdict& own = verdicts[i];
    own.holds |= static_cast<std::uint16_t>(verdicts[i - own.back].holds & ~own.decided);
    passes[i] = own.holds == all;
  }
  return passes;
}

}  // namespace evtrace::inline v1::analysis
