#include "manifest/model/session_provider.hpp"

#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::model {
namespace {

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
    result.events.push_back(
        {.descriptor = {.id = static_cast<std::uint16_t>(id)},
         .symbol = name,
         .message = message,
         .references = {id == session_event::events_lost ? "win:Warning" : "win:Informational",
                        name},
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
