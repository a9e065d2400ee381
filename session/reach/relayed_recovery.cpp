#include "session/reach/relayed_recovery.hpp"

#include <filesystem>

#include "session/control/proc_files.hpp"
#include "session/hosts/dead_sessions.hpp"
#include "session/reach/envoy.hpp"

namespace evtrace::inline v1::collect {
namespace {

struct recovery_counts {
  std::uint64_t events_added;
  std::uint64_t events;
  std::uint64_t bytes;
  loss_counts lost;
};

recovery_result recover_here(std::uint64_t id, const recovery_options& options, file_store& files) {
  const registry table{"."};
  // An envoy whose parent was killed takes a moment to notice.
  for (int attempts_left = 100;; --attempts_left) {
    const std::vector<listed_session> sessions = table.sessions();
    const auto found = std::ranges::find(
        sessions, id, [](const listed_session& next) { return next.shared.id(); });
    if (found == sessions.end()) return {};
    if (!found->alive || attempts_left == 0) return recover(table, *found, options, files);
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
}

}  // namespace

recovery_result recover_through_envoy(const pool& stand_in, recovery_options options) {
  const relay_target relay = stand_in.annex().relay;
  if (number_in_stat(proc_file(relay.process_id, "stat"), stat_field::start_time) !=
          relay.process_start ||
      proc_file(relay.process_id, "maps").empty())
    return {.out_of_reach = true};
  if (!options.other_file.empty())
    options.other_file = std::filesystem::absolute(options.other_file);
  if (!options.or_beside.empty()) options.or_beside = stand_in.path();
  file_keeper keeper{stand_in.path(), {}};
  keeper.allow(options.other_file);
  envoy agent{find_target({&relay.process_id, 1}), keeper, stand_in.area().mailbox.buffers_saved,
              [&](const channel& parent, file_store& files) {
                const recovery_result result = recover_here(relay.session_id, options, files);
                const recovery_counts counts{result.events_added, result.report.events,
                                             result.report.bytes, result.report.lost};
                std::ignore = parent.send({"", field_of(counts), result.path});
              }};
  const message answer = agent.receive();
  const auto counts = value_in<recovery_counts>(answer, 1);
  return {answer.at(2),
          counts.events_added,
          {.events = counts.events, .bytes = counts.bytes, .lost = counts.lost}};
}

}  // namespace evtrace::inline v1::collect
