#include "session/reach/relayed_recovery.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <filesystem>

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

/// The rights are those from the session's start, and so is the folder: whatever the process has
/// become since, it only leads there. The envoy is confined to that folder.
std::optional<target> way_to(const relay_target& relay) {
  for (const std::string& root :
       {fmt::format("/proc/{}/root", relay.process_id), std::string{"/"}}) {
    descriptor folder = open_runtime_folder(
        {.root = try_open(root, O_PATH), .folder = std::string{detail::padded_text(relay.folder)}});
    if (folder && identity_of(folder) == relay.folder_identity) {
      return target{.process_id = relay.process_id,
                    .user = relay.user,
                    .group = relay.group,
                    .root = std::move(folder),
                    .folder = "/"};
    }
  }
  return std::nullopt;
}

}  // namespace

recovery_result recover_through_envoy(const pool& stand_in, recovery_options options) {
  const relay_target relay = stand_in.area().relay;
  const std::optional<target> where = way_to(relay);
  if (!where) return {.out_of_reach = true};
  if (!options.other_file.empty())
    options.other_file = std::filesystem::absolute(options.other_file);
  if (!options.or_beside.empty()) options.or_beside = stand_in.path();
  options.own_pid_namespace = sys::pid_namespace();
  file_keeper keeper{{stand_in.path(), stand_in.description().settings,
                      crash_snapshots_of(stand_in), relay.pool_size},
                     stand_in.area().first_own_file};
  keeper.allow(options.other_file, false);
  const mapping ring_file = stand_in.open_ring_file();
  options.ring_file = pass_to_envoy(ring_file);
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
