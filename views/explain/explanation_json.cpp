#include "decoder/text/escaping.hpp"
#include "decoder/text/json_list.hpp"
#include "views/explain/explanation_output.hpp"
#include "views/spans/span_json.hpp"
#include "views/spans/span_words.hpp"

namespace evtrace::inline v1::views {
namespace {

using namespace analysis;
using namespace decode;

void append_node(text_buffer& out, const span_node& node, span_json& json) {
  json.append(out, node);
  out << R"(,"self_ns":)";
  node.own_time ? out << *node.own_time : out << "null";
  out << R"(,"critical":)" << (node.is_critical ? "true" : "false");
  append_json_list(out << R"(,"events":)", node.events, [&](const timed_event& inside) {
    json.append_event(out, *inside.event, node.shift);
  });
  if (node.events_left_out != 0) out << R"(,"events_left_out":)" << node.events_left_out;
  if (node.children_left_out != 0) out << R"(,"children_left_out":)" << node.children_left_out;
  append_json_list(out << R"(,"children":)", node.children, [&](const auto& child) {
    append_node(out << '{', *child, json);
    out << '}';
  });
}

void append_suspect(text_buffer& out, const suspect& other, span_json& json) {
  constexpr auto reasons = std::to_array<std::string_view>(
      {"slower_than_usual", "rare", "burst", "waited_too", "usual"});
  json.append(out << '{', other);
  out << R"(,"reason":")" << reasons[static_cast<std::size_t>(other.why)] << R"(","median_ns":)";
  other.baseline.count != 0 ? out << other.baseline.median : out << "null";
  out << R"(,"overlap_ns":)" << other.overlap << '}';
}

}  // namespace

std::string explanation_json(const explained_request& request) {
  const explanation& found = request.result();
  span_json json{request.clock()};
  text_buffer out;
  append_node(out << '{', *found.root, json);
  append_json_list(out << R"(,"ancestors":)", found.ancestors, [&](const kept_span& outer) {
    json.append(out << '{', outer);
    out << '}';
  });
  out << R"(,"slow_part":{"start_ns":)" << request.clock().since_1970(found.slow_part.start)
      << R"(,"duration_ns":)" << found.slow_part.length() << '}';
  append_json_list(out << R"(,"meanwhile":)", found.meanwhile,
                   [&](const suspect& other) { append_suspect(out, other, json); });
  append_json_list(out << R"(,"counters":)", found.counters, [&](const unusual_counter& odd) {
    out << R"({"provider":)" << json_string{odd.of->provider} << R"(,"name":)"
        << json_string{odd.of->name} << R"(,"pid":)" << odd.of->process
        << fmt::format(R"(,"value":{},"median":{}}})", odd.value, odd.median);
  });
  append_json_list(out << R"(,"losses":)", found.losses,
                   [&](const timed_event& loss) { json.append_event(out, *loss.event); });
  if (request.open_for_longer) {
    json.append(out << R"(,"open_for_longer":{)", *request.open_for_longer, {});
    out << '}';
  }
  return std::string{(out << R"(,"note":)" << json_string{coincidence_warning} << "}\n").view()};
}

}  // namespace evtrace::inline v1::views
