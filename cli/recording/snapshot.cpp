#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "decoder/text/time_text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

void take_snapshot(const std::string& name, const std::string& output, bool overwrite) {
  const collect::snapshot_request slip = collect::request_snapshot(name, output, overwrite);
  tell(fmt::format("{} in {}, complete from {}{}; {} overwritten", counted(slip.events, "event"),
                   output, decode::utc_text({slip.complete_from}),
                   slip.lost != 0 ? fmt::format(" but for {} lost", slip.lost) : "",
                   counted(slip.overwritten, "earlier event was", "earlier events were")));
}

}  // namespace

std::function<int()> snapshot_command(command_line& line) {
  struct options {
    std::string name;
    std::string output;
    bool overwrite = false;
  };
  const auto given = std::make_shared<options>();
  line.value("NAME", "SESSION", given->name, "A trace session that was started with --ring",
             need::required);
  line.value("-o,--output", "FILE", given->output, "The .etl file to write", need::required);
  line.flag("--overwrite", given->overwrite, "Replace the file if it exists");
  return [given] {
    take_snapshot(given->name, given->output, given->overwrite);
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
