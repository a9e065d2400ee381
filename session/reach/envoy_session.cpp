#include "session/reach/envoy_session.hpp"

#include "session/control/steering.hpp"
#include "session/control/warnings.hpp"
#include "session/hosts/shared_recording.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

class envoy_session {
 public:
  envoy_session(const session_plan& plan, file_store& files)
      : filter_{plan.filter},
        recording_{guarded(plan), [this](const std::string& line) { keep_for_parent(line); }, ".",
                   files},
        pool_{pool::open(".", recording_.shared().id()).value()} {
    thread_.run([this] { recording_.run(); });
  }

  void obey(const message& request) {
    const auto ask_and_wait = [this](request_counter& counter) {
      ask(pool_, counter, std::chrono::hours{24});
    };
    session_mailbox& mailbox = pool_.area().mailbox;
    switch (value_in<envoy_request>(request, 0)) {
      case envoy_request::report: break;
      case envoy_request::update:
        filter_ = {list_in<detail::filter_rule>(request.at(1)),
                   list_in<std::uint32_t>(request.at(2)), value_in<std::uint32_t>(request, 3)};
        if (recording_.slot().slot->id == pool_.id())
          recording_.table().update(recording_.slot_number(), filter_);
        break;
      case envoy_request::flush: ask_and_wait(mailbox.flush); break;
      case envoy_request::snapshot:
        mailbox.slip = expect(value_in<snapshot_request>(request, 1));
        detail::set_padded_text(mailbox.slip.failure, "the trace session has ended");
        ask_and_wait(mailbox.snapshot);
        break;
      case envoy_request::stop: recording_.request_stop(); thread_.wait();
    }
  }

  bool report_to(const channel& parent) {
    const bool has_ended = pool_.area().mailbox.stop.done != 0;
    const session_report counts = pool_.report();
    const session_status& status = pool_.area().status;
    const envoy_report report{pool_.id(),
                              pool_.description().settings.buffer_count,
                              counts.events,
                              counts.bytes,
                              status.overwritten,
                              std::bit_cast<loss_array>(counts.lost),
                              status.file_number,
                              status.direct_io,
                              status.size_limit_reached,
                              pool_.header().last_process_token,
                              has_unreached_programs(pool_) ? 1U : 0U,
                              has_ended ? 1U : 0U,
                              pool_.area().ring.snapshots_saved};
    std::string warnings;
    for (const std::string& line : warnings_of(pool_, filter_)) warnings += line + '\0';
    const std::scoped_lock lock{mutex_};
    return parent.send({"", field_of(report), field_of(pool_.area().mailbox.slip), counts.error,
                        warnings, std::exchange(to_tell_, {})});
  }

 private:
  session_plan guarded(session_plan plan) {
    plan.options.snapshots.may_save_as = [this](std::string_view path) {
      const std::scoped_lock lock{mutex_};
      return !path.empty() && std::exchange(expected_snapshot_, {}) == path;
    };
    return plan;
  }

  snapshot_request expect(const snapshot_request& request) {
    const std::scoped_lock lock{mutex_};
    expected_snapshot_ = detail::padded_text(request.path);
    return request;
  }

  void keep_for_parent(const std::string& line) {
    const std::scoped_lock lock{mutex_};
    to_tell_ += line + '\0';
  }

  std::mutex mutex_;
  std::string to_tell_;
  std::string expected_snapshot_;
  session_filter filter_;
  shared_recording recording_;
  pool pool_;  ///< Opened again, since only another's lock shows that the collector lives.
  worker thread_{"evtrace"};
};

}  // namespace

void run_envoy_session(const session_plan& plan, const channel& parent, file_store& files) {
  // Never destroyed: without its parent it cannot write, and is to end as a killed collector does.
  static auto& session = *new envoy_session{plan, files};
  for (std::optional<message> request; session.report_to(parent) && (request = parent.receive());)
    session.obey(*request);
}

}  // namespace evtrace::inline v1::collect
