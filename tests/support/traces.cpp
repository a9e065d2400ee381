#include <filesystem>
#include <pugixml.hpp>

#include "decoder/resolve/event_stream.hpp"
#include "decoder/sources/file_source.hpp"
#include "decoder/text/value_text.hpp"
#include "harness.hpp"
#include "test_events.hpp"

namespace harness {
namespace {

void add_data(pugi::xml_node parent, const std::string& prefix, xml_event& event) {
  for (const pugi::xml_node item : parent.children()) {
    const std::string name = prefix + item.attribute("Name").as_string(item.name());
    if (std::string_view{item.name()} == "ComplexData") {
      add_data(item, name + ".", event);
    } else if (item.type() == pugi::node_element) {
      event.data[name] = item.text().get();
    }
  }
}

}  // namespace

std::vector<xml_event> parse_events(const std::string& xml) {
  // pugixml lets much pass that is not XML.
  write(".parsed.xml", xml);
  EXPECT_EQ(run({"xmllint", "--noout", "--huge", ".parsed.xml"}).status, 0);
  pugi::xml_document document;
  EXPECT_TRUE(
      document.load_string(xml.c_str(), pugi::parse_default | pugi::parse_ws_pcdata_single));
  std::vector<xml_event> events;
  for (const pugi::xml_node element : document.child("Events").children("Event")) {
    xml_event& event = events.emplace_back();
    for (const pugi::xml_node item : element.child("System").children()) {
      event.system[item.name()] = item.text().get();
      for (const pugi::xml_attribute attribute : item.attributes()) {
        event.system[std::string{item.name()} + "." + attribute.name()] = attribute.value();
      }
    }
    for (const pugi::xml_node data : {element.child("EventData"), element.child("DebugData"),
                                      element.child("UserData").first_child()}) {
      add_data(data, "", event);
    }
    for (const pugi::xml_node item : element.child("RenderingInfo").children()) {
      std::string& text = event.rendering[item.name()] = item.text().get();
      for (const pugi::xml_node keyword : item.children("Keyword"))
        text += keyword.text().get() + std::string{";"};
    }
    if (const pugi::xml_node binary = element.child("BinaryEventData"))
      event.binary = binary.text().get();
  }
  return events;
}

std::vector<xml_event> decoded(const std::string& trace, const std::string& provider) {
  std::vector<xml_event> events = parse_events(tool_output({"decode", trace}));
  std::erase_if(events,
                [&](xml_event& event) { return event.system["Provider.Name"] != provider; });
  return events;
}

std::string query_events(const std::string& trace, const std::string& provider,
                         const std::string& filter, bool slurp) {
  const std::string json = tool_output({"decode", trace, "--format", "json", "-p", provider});
  const std::string own = R"(select(.bookkeeping != true and .class == null))";
  return jq(slurp ? "[(., inputs) | " + own + "] | " + filter : own + " | " + filter, json);
}

void expect_valid(const std::string& trace) {
  const outcome decoding = tool({"decode", trace, "-o", "/dev/null"});
  EXPECT_EQ(decoding.status, 0) << decoding.err;
  EXPECT_THAT(decoding.err, Not(testing::ContainsRegex("schema|have no format")));
#ifdef REFERENCE_DIR
  const outcome check = run({"python3", REFERENCE_DIR "/tools/etlwalk.py", trace});
  // A reader that knows only Microsoft's format must refuse a packed file.
  EXPECT_EQ(check.status != 0, read(trace).at(0x4B) == '\xE1') << check.err;
#endif
}

words traces_in(const std::string& folder) {
  words paths = std::filesystem::exists(folder) ? files_in(folder) : words{};
  std::erase_if(paths, [](const std::string& name) { return !name.ends_with(".etl"); });
  if (folder == ".") return paths;
  for (std::string& path : paths) path.insert(0, folder + "/");
  return paths;
}

std::string own_records(const std::string& trace, const std::string& name,
                        const std::string& filter) {
  return jq(R"(select(.provider == "EvTrace-Session" and .event == ")" + name + "\") | " + filter,
            shell_output("evtrace decode --json --bookkeeping -p EvTrace-Session " + trace));
}

bool numbered_trace::is_unbroken(std::uint32_t writer, std::uint64_t first) const {
  return numbers.contains(writer) &&
         std::ranges::all_of(numbers.at(writer),
                             [&](std::uint64_t number) { return number == first++; });
}

numbered_trace read_numbered(const words& traces) {
  numbered_trace result;
  const auto note = [&](const std::string& damage) { result.damage.push_back(damage); };
  evtrace::decode::file_source source{traces, note};
  evtrace::decode::event_stream stream{source, {}, {note, [](const std::string&) {}}};
  evtrace::decode::event_cursor events{stream};
  evtrace::decode::value_formatter formatter;
  evtrace::decode::moment last;
  while (const auto* event = events.next()) {
    if (std::exchange(last, event->record.time) > event->record.time)
      result.time_ran_backwards = true;
    if (event->schema->name == "EventsLost") {
      if (result.lost_in_marks.empty()) result.events_before_first_mark = result.events;
      result.lost_in_marks[std::string{formatter.text(event->field(0), *event->schema)}] +=
          event->field(1).bits();
    }
    if (event->schema->name == "SnapshotStart") result.overwritten += event->field(1).bits();
    if (event->schema->name != "Numbered") continue;
    ++result.events;
    const auto writer = static_cast<std::uint32_t>(event->field(0).bits());
    const std::uint64_t number = event->field(1).bits();
    if (!event->fits() || evtrace::as_text(event->field(2).bytes) != text_for(number))
      ++result.torn;
    result.numbers[writer].push_back(number);
    result.process_of[writer] = event->header().process_id;
  }
  for (const auto& file : source.files()) result.lost_in_header += file.header().front.events_lost;
  return result;
}

}  // namespace harness
