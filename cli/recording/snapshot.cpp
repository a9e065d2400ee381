#include <filesystem>

#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "decoder/text/time_text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

void take_snapshot(const std::string& name, const std::string& output, bool overwrite) {
  const collect::pool shared = find_running(collect::registry{}, name).shared;
  if (shared.description().settings.target != collect::destination::ring) {
    fail("'{}' is not a flight recorder (--ring); `evtrace flush` brings its file up to date",
         name);
  }
  collect::session_mailbox& mailbox = shared.area().mailbox;
  if (!shared.try_lock(detail::command_lock_byte) ||
      mailbox.snapshot.asked != mailbox.snapshot.done) {
    fail("another snapshot of '{}' is being saved; try again", name);
  }
  collect::snapshot_slip& slip = mailbox.slip;
  const std::string path = std::filesystem::absolute(output);
  if (path.size() >= slip.path.size()) fail("{}: the path is too long", output);
  detail::set_padded_text(slip.path, path);
  slip.overwrite = overwrite;
  ask_collector(shared, mailbox.snapshot);
  if (slip.failure[0] != '\0') fail("{}", detail::padded_text(slip.failure));

  tell(fmt::format("{} events in {}, complete from {}{}; {} earlier events were overwritten",
                   slip.events, output, decode::utc_text({slip.complete_from}),
                   slip.lost != 0 ? fmt::format(" but for {} lost", slip.lost) : "",
                   slip.overwritten));
}

}  // namespace

std::function<int()> snapshot_command(command_line& line) {
  struct options {
    std::string name;
    std::string output;
    bool overwrite = false;
  };
  const auto given = std::make_shared<options>();
  line.value("NAME", "", given->name, "A trace session that was started with --ring",
             need::required);
  line.value("-o,--output", "FILE", given->output, "The .etl file to write", need::required);
  line.flag("--overwrite", given->overwrite, "Replace the file if it exists");
  return [given] {
    take_snapshot(given->name, given->output, given->overwrite);
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
