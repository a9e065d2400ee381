#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "cli/recording/session_status.hpp"
#include "cli/windows/logman_definition.hpp"
#include "cli/windows/logman_plan.hpp"
#include "session/control/session_description.hpp"
#include "session/hosts/collector_process.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr std::string_view logman_help = R"(Takes the spellings of Windows' logman.
Usage: evtrace logman create trace|start|stop|update|query|delete [NAME] [FLAG]...

  -ets                      Act on the live trace session, and save no definition
  -p PROVIDER [KEYS [LEVEL]] One provider, by name or {GUID}
  -pf FILE                  Providers, one a line
  -o PATH, -ow              The output file; overwrite it
  -v nnnnnn|mmddhhmm, --v   Add a number or the time to its name; add neither
  -f bin|bincirc, -max MB   Sequential, or a ring that is saved at stop; the size limit
  -cnf [[hh:]mm:]ss         A new file after this time, or at the size limit
  -bs KB, -nb MIN MAX       Buffer size and count
  -ft [[hh:]mm:]ss          Flush period
  -n NAME, -y               The name; never ask
)";

bool is_running(const collect::registry& table, const std::string& name) {
  return std::ranges::any_of(table.sessions(), [&](const auto& session) {
    return session.alive && equal_ignoring_case(session.shared.name(), name);
  });
}

class logman {
 public:
  logman(std::string name, windows_arguments given)
      : name_{std::move(name)}, given_{std::move(given)} {}

  void create() const {
    if (live_) return start();
    logman_definition definition{table_, name_};
    if (definition.exists())
      fail("the definition '{}' exists already; delete it, or use `logman update`", name_);
    save_merged(definition);
  }

  void start() const {
    if (live_) return collect::start_in_background(logman_plan(name_, given_, 0));
    logman_definition definition = saved();
    logman_definition this_run = definition;
    this_run.merge(given_);
    collect::start_in_background(logman_plan(definition.name, this_run.flags, ++definition.runs));
    definition.save();
  }

  void update() const {
    if (!live_) {
      logman_definition definition = saved();
      save_merged(definition);
      if (!is_running(table_, name_)) return;
    }
    for (const auto& [flag, uses] : given_.flags) {
      if (!live_ || flag == "-p" || flag == "-pf" || flag == "-ets" || flag == "-n" || flag == "-y")
        continue;
      throw usage_error{
          fmt::format("logman: {} is not supported for a running trace session, which can change "
                      "only its providers",
                      flag)};
    }
    collect::update_session(name_, [&](collect::session_filter& filter, const collect::pool&) {
      for (const detail::filter_rule& rule : logman_rules(given_))
        collect::replace_rule(filter, rule);
    });
  }

  void query() const {
    if (name_.empty() && live_) return print(sessions_text(table_));
    if (name_.empty()) {
      for (const std::string& name : logman_definition::saved_names(table_)) {
        print(fmt::format("{:<30} {}\n", name, is_running(table_, name) ? "Running" : "Stopped"));
      }
    } else if (live_ || is_running(table_, name_)) {
      print(status_text(table_, table_.find(name_)));
    } else {
      print(fmt::format("Name        {}\nState       Stopped\nDefinition  {}\n", name_,
                        printable(fmt::format("{}", fmt::join(saved().words(), " ")))));
    }
  }

  void remove() const {
    if (is_running(table_, name_)) fail("'{}' is running; stop it before deleting it", name_);
    saved().remove();
  }

 private:
  [[nodiscard]] logman_definition saved() const {
    logman_definition definition{table_, name_};
    if (!definition.exists())
      fail("there is no definition '{}'; save one with `logman create trace`, or add -ets", name_);
    return definition;
  }

  void save_merged(logman_definition& definition) const {
    definition.merge(given_);
    const collect::session_plan checked = logman_plan(name_, definition.flags, 1);
    collect::describe_session(name_, checked.path, checked.settings);
    definition.save();
  }

  collect::registry table_;
  std::string name_;
  windows_arguments given_;
  bool live_ = given_.has("-ets");
};

}  // namespace

std::string_view logman_usage() { return logman_help; }

int logman_command(const arguments& words) {
  const windows_arguments given = parse_logman(words);
  std::span<const std::string> rest = given.positional;
  const auto take = [&rest](std::string_view word) {
    const bool found = !rest.empty() && equal_ignoring_case(rest[0], word);
    if (found) rest = rest.subspan(1);
    return found;
  };
  constexpr std::array verbs{"create", "start", "stop", "update", "query", "delete"};
  const auto* const found = std::ranges::find_if(verbs, take);
  if (found == verbs.end())
    throw usage_error{
        fmt::format("logman: '{}' is not supported; see `evtrace logman --help`", words[0])};
  const std::string_view verb = *found;
  if (verb == "create" && !take("trace"))
    throw usage_error{"logman: only `create trace` is supported"};
  if (verb == "query" && take("providers"))
    throw usage_error{
        "logman: `query providers` is not supported; use `evtrace providers BINARY|PID`"};
  if (verb == "update" && (rest.size() > 1 || given.has("-n"))) take("trace");
  if (rest.size() > (given.has("-n") ? 0 : 1))
    throw usage_error{fmt::format("logman: '{}' was not expected", rest.back())};
  const std::string name = given.value("-n", rest.empty() ? "" : rest[0]);
  if (name.empty() && verb != "query")
    throw usage_error{fmt::format("logman {} needs a name", verb)};

  const logman action{name, given};
  if (verb == "create") action.create();
  if (verb == "start") action.start();
  if (verb == "update") action.update();
  if (verb == "query") action.query();
  if (verb == "delete") action.remove();
  if (verb == "stop" && stop_session(name) != success) return failure;
  print("The command completed successfully.\n");
  return success;
}

}  // namespace evtrace::inline v1::cli
