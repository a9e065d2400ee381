#include "session/reach/relayed_recovery.hpp"

#include <fcntl.h>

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
  std::uint64_t ring_was_lost;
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

/// Through the process while it lives, and else if this one sees the same folder.
std::optional<target> way_to(const relay_target& relay) {
  if (number_in_stat(proc_file(relay.process_id, "stat"), stat_field::start_time) ==
          relay.process_start &&
      !proc_file(relay.process_id, "maps").empty())
    return find_target({&relay.process_id, 1});
  target from_here{.process_id = relay.process_id,
                   .user = relay.user,
                   .group = relay.group,
                   .root = open_file("/", O_PATH),
                   .folder = std::string{detail::padded_text(relay.folder)}};
  if (relay.folder_identity[1] == 0 || folder_identity(from_here) != relay.folder_identity)
    return std::nullopt;
  return from_here;
}

}  // namespace

recovery_result recover_through_envoy(const pool& stand_in, recovery_options options) {
  const relay_target relay = stand_in.annex().relay;
  const std::optional<target> where = way_to(relay);
  if (!where) return {.out_of_reach = true};
  if (!options.other_file.empty())
    options.other_file = std::filesystem::absolute(options.other_file);
  if (!options.or_beside.empty()) options.or_beside = stand_in.path();
  file_keeper keeper{stand_in.path(), stand_in.description().settings.rotate,
                     crash_snapshots_of(stand_in)};
  keeper.allow(options.other_file);
  envoy agent{*where, keeper, stand_in.area().mailbox.buffers_saved,
              [&](const channel& parent, file_store& files) {
                const recovery_result result = recover_here(relay.session_id, options, files);
                const recovery_counts counts{result.events_added, result.report.events,
                                             result.report.bytes, result.report.lost,
                                             result.ring_was_lost ? 1U : 0U};
                std::ignore = parent.send({"", field_of(counts), result.path});
              }};
  const message answer = agent.receive();
  const auto counts = value_in<recovery_counts>(answer, 1);
  return {answer.at(2),
          counts.events_added,
          {.events = counts.events, .bytes = counts.bytes, .lost = counts.lost},
          counts.ring_was_lost != 0};
}

}  // namespace evtrace::inline v1::collect
