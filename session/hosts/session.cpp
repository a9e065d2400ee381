#include <fmt/format.h>

#include <algorithm>
#include <evtrace/session.hpp>
#include <filesystem>

#include "session/control/session_description.hpp"
#include "session/hosts/own_recording.hpp"
#include "support/fail.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1 {
namespace {

collect::session_description describe(const session_options& options) {
  const auto milliseconds = [](std::chrono::milliseconds time) {
    return static_cast<std::uint64_t>(time.count());
  };
  const bool rotate = options.rotate_size != 0 || options.rotate_period.count() != 0;
  if (std::ranges::count(std::array{rotate, options.ring_size != 0, options.max_size != 0}, true) >
      1)
    fail("{}: give only one of ring_size, max_size and rotation", options.path);
  if (options.keep != 0 && !rotate)
    fail("{}: keep needs rotate_size or rotate_period", options.path);
  collect::session_description description = collect::describe_session(
      options.path.empty() ? "ring" : std::filesystem::path{options.path}.stem().string(),
      options.path,
      {.buffer_size = options.buffer_size,
       .buffer_count = options.buffer_count,
       .flush_period_ms = milliseconds(options.flush_period),
       .blocking_deadline_ms = options.blocking ? milliseconds(options.blocking_deadline) : 0,
       .size_limit = std::max({options.ring_size, options.max_size, options.rotate_size}),
       .rotate_period_ms = milliseconds(options.rotate_period),
       .files_to_keep = options.keep,
       .target = options.ring_size != 0 ? collect::destination::ring : collect::destination::file,
       .rotate = rotate,
       .overwrite = options.overwrite,
       .write_through = options.write_through,
       .self_describing = options.self_describing,
       .form = {options.pack, options.compress}});
  description.self_recording = true;
  return description;
}

}  // namespace

class session::state {
 public:
  explicit state(session_options options) : options_{std::move(options)} {
    if (options_.stacks)
      filter_.rules.push_back({.pattern = {'*'}, .kind = detail::rule_kind::add_stack});
    // What is no failure is not for on_error, and a program that has one may want silence.
    if (!options_.on_error) options_.on_error = tell_ = tell;
    attempt([this] {
      recording_ =
          std::make_shared<collect::own_recording>(describe(options_), options_.on_error, tell_);
    });
  }

  /// Null in a child of fork, which has neither the threads nor the memory, and for a moved-from
  /// session.
  static state* usable(state* candidate) {
    return candidate != nullptr && candidate->process_ == detail::sys::process_id() ? candidate
                                                                                    : nullptr;
  }

  void set_rule(const detail::filter_rule& rule) {
    attempt([&] {
      const std::scoped_lock lock{mutex_};
      collect::session_filter changed = filter_;
      replace_rule(changed, rule);
      // A disabled provider takes up a rule only as an exception to enable_all(), until the next.
      const auto is_for_all = [](const detail::filter_rule& r) {
        return r.kind == detail::rule_kind::enable;
      };
      if (is_for_all(rule) || std::ranges::none_of(changed.rules, is_for_all))
        std::erase_if(changed.rules,
                      [](const auto& r) { return r.kind == detail::rule_kind::disable; });
      if (recording_) recording_->set_filter(changed);
      filter_ = std::move(changed);
    });
  }

  void flush() {
    const detail::unchecked_scope unchecked;
    if (const auto running = recording()) running->flush();
  }

  void stop() {
    const detail::unchecked_scope unchecked;
    const auto running = recording();
    if (!running) return;
    running->stop();
    if (running->is_calling()) return;
    const std::scoped_lock lock{mutex_};
    final_report_ = running->report();
    if (recording_) std::ranges::for_each(running->notes(), tell_);
    recording_.reset();
  }

  session_report snapshot(const std::string& path) {
    const detail::unchecked_scope unchecked;
    session_report result;
    try {
      const auto running = recording();
      if (options_.ring_size == 0)
        fail("{}: only a trace session with a ring_size has snapshots", path);
      if (!running) fail("{}: the trace session is not running", path);
      if (running->is_calling()) return {.error = path + ": on_error cannot wait for a snapshot"};
      const collect::snapshot_request slip = running->snapshot(path);
      result = {.events = slip.events,
                .lost = running->report().lost,
                .error = std::string{detail::padded_text(slip.failure)}};
      std::error_code missing;
      if (const std::uint64_t size = std::filesystem::file_size(path, missing);
          !missing && slip.complete_from != 0)
        result.bytes = size;
    } catch (const std::exception& cause) {
      result.error = cause.what();
    }
    if (!result.error.empty()) options_.on_error(result.error);
    return result;
  }

  session_report report() {
    const detail::unchecked_scope unchecked;
    const std::scoped_lock lock{mutex_};
    session_report result = recording_ ? recording_->report() : final_report_;
    if (result.error.empty()) result.error = failure_;
    return result;
  }

  bool collector_is_calling() {
    const auto running = recording();
    return running && running->is_calling();
  }

  void stop_and_tell_losses() {
    if (!recording()) return;
    stop();
    const std::uint64_t lost = final_report_.lost.total();
    if (lost != 0)
      options_.on_error(fmt::format("{}: {} lost; `evtrace summary` tells where", options_.path,
                                    counted(lost, "event was", "events were")));
  }

 private:
  /// Shared, so that no lock is held while waiting for the collector, which may call on_error.
  std::shared_ptr<collect::own_recording> recording() {
    const std::scoped_lock lock{mutex_};
    return recording_;
  }

  template <class Step>
  void attempt(Step step) {
    try {
      const detail::unchecked_scope unchecked;
      step();
    } catch (const std::exception& cause) {
      {
        const std::scoped_lock lock{mutex_};
        failure_ = cause.what();
      }
      options_.on_error(cause.what());
    }
  }

  session_options options_;
  teller tell_ = [](const std::string&) {};
  std::uint32_t process_ = detail::sys::process_id();
  std::mutex mutex_;
  collect::session_filter filter_;
  std::shared_ptr<collect::own_recording> recording_;
  session_report final_report_;
  std::string failure_;
};

void session::ender::operator()(state* ending) const noexcept {
  if (state::usable(ending) == nullptr) return;
  const detail::unchecked_scope unchecked;
  // As when on_error calls exit(): the collector cannot join itself, so the state is left to it.
  if (ending->collector_is_calling()) return ending->stop();
  ending->stop_and_tell_losses();
  delete ending;
}

session::session(session_options options) : state_{new state{std::move(options)}} {}
session::session(session&&) noexcept = default;
session& session::operator=(session&&) noexcept = default;
session::~session() = default;

void session::enable(const guid& provider_id, level most, const keywords& any,
                     const keywords& all) {
  const detail::filter_rule rule{.provider = provider_id,
                                 .any_keywords = any.mask(),
                                 .all_keywords = all.mask(),
                                 .level = static_cast<std::uint8_t>(most),
                                 .kind = detail::rule_kind::enable_alone};
  if (state* self = state::usable(state_.get())) self->set_rule(rule);
}

void session::enable_all(level most) {
  if (state* self = state::usable(state_.get()))
    self->set_rule({.pattern = {'*'}, .level = static_cast<std::uint8_t>(most)});
}

void session::disable(const guid& provider_id) {
  if (state* self = state::usable(state_.get()))
    self->set_rule({.provider = provider_id, .kind = detail::rule_kind::disable});
}

session_report session::flush() {
  if (state* self = state::usable(state_.get())) self->flush();
  return report();
}

session_report session::snapshot(const std::string& path) {
  state* const self = state::usable(state_.get());
  return self != nullptr ? self->snapshot(path) : session_report{};
}

session_report session::stop() {
  if (state* self = state::usable(state_.get())) self->stop();
  return report();
}

session_report session::report() const {
  state* const self = state::usable(state_.get());
  return self != nullptr ? self->report() : session_report{};
}

}  // namespace evtrace::inline v1
