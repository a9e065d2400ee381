#include "manifest/model/session_provider.hpp"

#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::model {
namespace {

const char* level_of(session_event id) {
  if (id == session_event::process_ended) return "win:Error";
  return id == session_event::events_lost || id == session_event::unreached ? "win:Warning"
                                                                            : "win:Informational";
}

provider make_session_provider() {
  provider result{.name = std::string{session_provider_name},
                  .id = session_provider_id,
                  .symbol = "EvTraceSession"};
  result.maps.push_back({.name = "LossCause"});
  for (const std::string_view cause : loss_cause_names) {
    result.maps[0].entries.push_back(
        {.value = result.maps[0].entries.size(), .message = std::string{cause}});
  }
  const auto add = [&](session_event id, const std::string& name, const char* message,
                       std::vector<field> fields) {
    result.tasks.push_back({{name, static_cast<std::uint16_t>(id)}});
    result.events.push_back({.descriptor = {.id = static_cast<std::uint16_t>(id)},
                             .symbol = name,
                             .message = message,
                             .references = {level_of(id), name},
                             .layout = result.templates.size()});
    result.templates.push_back({name + "Args", std::move(fields)});
  };
  const field name{"Name", in_type::ansi_string, out_type::utf8};
  add(session_event::schema_binding, "SchemaBinding", "",
      {{"Provider", in_type::guid}, {"Schema", in_type::uint64, out_type::hex}});
  add(session_event::process_name, "ProcessName", "", {name});
  add(session_event::thread_name, "ThreadName", "", {name});
  add(session_event::events_lost, "EventsLost", "%2 events were lost (%1) from here until %3",
      {{"Cause", in_type::uint32, out_type::standard, 0},
       {"Count", in_type::uint64},
       {"Until", in_type::filetime}});
  add(session_event::snapshot_start, "SnapshotStart",
      "Complete from %1; %2 earlier events were overwritten",
      {{"CompleteFrom", in_type::filetime}, {"Overwritten", in_type::uint64}});
  add(session_event::message_format, "MessageFormat", "",
      {{"More", in_type::uint8}, {"Text", in_type::ansi_string, out_type::utf8}});
  add(session_event::module_load, "ModuleLoad", "",
      {{"Start", in_type::uint64, out_type::hex},
       {"Size", in_type::uint64},
       {"LoadBias", in_type::uint64, out_type::hex},
       {"BuildId", in_type::ansi_string},
       {"Path", in_type::ansi_string, out_type::utf8}});
  add(session_event::statement_activity, "StatementActivity", "", {{"Activity", in_type::guid}});
  add(session_event::host, "Host", "", {name});
  add(session_event::process_origin, "ProcessOrigin", "",
      {{"PidNamespace", in_type::uint32}, {"InnerId", in_type::uint32}});
  add(session_event::process_ended, "ProcessEnded",
      "%1 (process %2) ended without a normal exit: %5",
      {name,
       {"ProcessId", in_type::uint32},
       {"Signal", in_type::uint32},
       {"ExitStatus", in_type::uint32},
       {"How", in_type::ansi_string, out_type::utf8}});
  add(session_event::snapshot_cause, "SnapshotCause", "Saved for %1, set off at %2 by %3",
      {{"Trigger", in_type::ansi_string, out_type::utf8},
       {"When", in_type::filetime},
       {"Cause", in_type::ansi_string, out_type::utf8}});
  add(session_event::sampling, "Sampling", "One in %1 top-level activities is kept",
      {{"OneIn", in_type::uint32}});
  add(session_event::recovered, "Recovered",
      "Completed from shared memory, after process %1 had died while it collected",
      {{"Collector", in_type::uint32}});
  add(session_event::trace_context, "TraceContext", "",
      {{"Activity", in_type::guid}, {"TraceId", in_type::ansi_string}});
  add(session_event::unreached, "Unreached", "%1",
      {{"Reason", in_type::ansi_string, out_type::utf8}});
  add(session_event::process_exited, "ProcessExited", "", {{"When", in_type::filetime}});
  add(session_event::earlier_loss, "EarlierLoss", "", {});
  findings none;
  resolve(result, none);
  return result;
}

}  // namespace

const provider& session_provider() {
  // Never destroyed: a static session may stop after other statics have gone.
  static const provider& instance = *new provider{make_session_provider()};
  return instance;
}

}  // namespace evtrace::inline v1::model
