#include "export/folded/folded.hpp"

#include "analysis/overview/event_stacks.hpp"
#include "analysis/overview/span_tree.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::stack_tree;

void write_paths(const stack_tree& tree, std::size_t at, std::string& path, std::string& lines,
                 const output::output_file& output) {
  if (tree.nodes[at].own != 0) lines += fmt::format("{} {}\n", path, tree.nodes[at].own);
  if (lines.size() > 1 << 16) output.write(std::exchange(lines, {}));
  const std::size_t length = path.size();
  for (const auto& [name, node] : tree.nodes[at].callees) {
    std::string frame = printable(name);
    std::ranges::replace(frame, ';', ':');
    path.append(length == 0 ? "" : ";").append(frame);
    write_paths(tree, node, path, lines, output);
    path.resize(length);
  }
}

struct stack_collector final : analysis::event_consumer<stack_collector> {
  stack_collector() : event_consumer{{}} {}

  void on_event(const analysis::event& next) final {
    if (next.selected.passes()) stacks.add(next);
  }

  analysis::event_stacks stacks;
};

}  // namespace

void write_folded(analysis::trace_reading& reading, bool only_spans,
                  const output::output_file& output) {
  stack_collector calls;
  analysis::span_tree spans{reading.spans()};
  only_spans ? reading.run({&spans}) : reading.run({&spans, &calls});

  const bool has_stacks = calls.stacks.paths().nodes[0].events != 0;
  const stack_tree& tree = has_stacks ? calls.stacks.paths() : spans.paths;
  std::string path;
  std::string lines;
  write_paths(tree, 0, path, lines, output);
  output.write(lines);
  if (tree.nodes.size() == 1) tell("no span or event with a stack passes the filters");
  if (!has_stacks && spans.untimed != 0)
    tell(counted(spans.untimed, "span has", "spans have") + " no duration, and so no weight");
  if (!has_stacks && spans.shifted != 0)
    tell("the clocks disagree, so " + counted(spans.shifted, "span is moved into its parent",
                                              "spans are moved into their parents"));
  if (tree.cut_short != 0) {
    tell(fmt::format("{} cut short: there are more than {} frames, or {} in one path",
                     counted(tree.cut_short, "path is", "paths are"), stack_tree::max_nodes,
                     stack_tree::deepest));
  }
}

}  // namespace evtrace::inline v1::exports
