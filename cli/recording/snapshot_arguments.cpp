#include "cli/recording/snapshot_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "cli/quantities.hpp"

namespace evtrace::inline v1::cli {
namespace {

collect::trigger parse_trigger(const std::string& text) {
  using enum collect::trigger_kind;
  constexpr std::string_view option = "--snapshot-on";
  const std::size_t colon = std::min(text.find(':'), text.size());
  const auto is = [&](collect::trigger_kind kind) {
    return equal_ignoring_case(text.substr(0, colon),
                               collect::trigger_kind_names[static_cast<std::size_t>(kind)]);
  };
  const std::string rest = text.substr(std::min(colon + 1, text.size()));
  if (is(crash) && colon == text.size()) return {crash, text};
  if (is(event) && !rest.empty()) return {event, text, rest};
  if (const std::uint8_t most = is(level) ? to_level(option, rest) : 0; most != 0)
    return {level, text, "", most};
  // The last colon, since a function's name may have some.
  if (const std::size_t last = rest.rfind(':');
      is(slower) && last != std::string::npos && last != 0)
    return {slower, text, rest.substr(0, last), 0, to_nanoseconds(option, rest.substr(last + 1))};
  throw usage_error{fmt::format(
      "{}: '{}' is not a trigger such as crash, level:error, event:NAME or slower:SPAN:100ms",
      option, text)};
}

}  // namespace

void snapshot_arguments::declare(command_line& line) {
  line.word_list("--snapshot-on", "TRIGGER", triggers,
                 "Save the ring by itself on: crash, level:error, event:NAME or slower:SPAN:100ms");
  line.value("--snapshot-dir", "FOLDER", folder,
             "Where those snapshots go (default: the folder of -o, or the current one)");
}

collect::snapshot_policy snapshot_arguments::policy(const std::string& name,
                                                    const std::string& output) const {
  namespace fs = std::filesystem;
  if (triggers.empty() && !folder.empty()) throw usage_error{"--snapshot-dir needs --snapshot-on"};
  if (triggers.empty()) return {};
  collect::snapshot_policy result{
      .stem = fs::absolute((folder.empty() ? fs::path{output}.parent_path() : fs::path{folder}) /
                           name)};
  std::ranges::transform(triggers, std::back_inserter(result.triggers), parse_trigger);
  return result;
}

}  // namespace evtrace::inline v1::cli
