#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/model/levels.hpp"
#include "cli/commands.hpp"
#include "codegen/binary_schemas.hpp"
#include "codegen/undeclared_listing.hpp"
#include "manifest/model/resolve.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::cli {

namespace {

/// The files whose code a process has mapped, as paths that reach them from here.
std::set<std::string> binaries_of(const std::string& process) {
  const std::string root = "/proc/" + process;
  if (!std::filesystem::exists(root)) fail("{}: there is no such file or process", process);
  const std::string maps = read_file(root + "/maps", 256);
  const std::string program = std::filesystem::read_symlink(root + "/exe");
  // This link still works when a rebuild has replaced the program.
  std::set<std::string> paths{root + "/exe"};
  for (const std::string_view line : split(maps, "\n")) {
    const std::string path{line.substr(std::min(line.find('/'), line.size()))};
    if (path.empty() || path == program || split(line, " ")[1].find('x') == std::string_view::npos)
      continue;
    if (!path.ends_with(" (deleted)")) {
      paths.insert(root + "/root" += path);
    } else if (path.find(".so") != std::string::npos) {
      tell(path + ": has been replaced since it was loaded, so its providers are not listed");
    }
  }
  return paths;
}

std::string listing_of(const model::provider& owner) {
  std::string text = fmt::format("{} {{{}}}\n", printable(owner.name), to_string(owner.id));
  const bool conventions = !owner.events.empty() && owner.events[0].symbol == "EventSourceMessage";
  for (const model::named_value& keyword : owner.keywords) {
    // EventSource's session keywords and event 0 are declared, but never written.
    if (conventions && keyword.name.starts_with("Session") && keyword.value >> 44 != 0) continue;
    text += fmt::format("  keyword {:<#14x} {}\n", keyword.value, printable(keyword.name));
  }
  for (const model::event& event : std::span{owner.events}.subspan(conventions ? 1 : 0)) {
    std::string keywords;
    for (const std::string& name : event.references.keywords)
      keywords += (keywords.empty() ? " [" : ",") + name;
    text += fmt::format("  event {:>5} v{:<3} {:<12} {}{}\n", event.descriptor.id,
                        event.descriptor.version, printable(event.shown.level),
                        printable(model::display_name(event)),
                        printable(keywords.empty() ? "" : keywords + "]"));
  }
  return text;
}

std::string listing_of(const codegen::undeclared_listing& owner) {
  std::string text;
  for (const auto& [name, role, level] : owner.entries) {
    text += fmt::format("  {:<16} {:<12} {}\n",
                        role == model::event_role::span      ? "span"
                        : role == model::event_role::counter ? "counter"
                                                             : "event",
                        level < model::standard_levels.size()
                            ? std::string{model::standard_levels[level].shown}
                            : std::to_string(level),
                        printable(name));
  }
  return text;
}

void add_listings(const std::string& path, std::set<std::string>& listings) {
  std::vector<model::provider> providers = codegen::providers_in(path);
  std::map<guid, std::string> undeclared;
  for (const codegen::undeclared_listing& owner : codegen::undeclared_in(mapping{path}.bytes())) {
    undeclared[owner.id] = listing_of(owner);
    if (std::ranges::count(providers, owner.id, &model::provider::id) == 0)
      providers.push_back({.name = owner.provider, .id = owner.id});
  }
  for (const model::provider& owner : providers)
    listings.insert(listing_of(owner) + undeclared[owner.id]);
}

}  // namespace

std::function<int()> providers_command(command_line& line) {
  const auto subject = std::make_shared<std::string>();
  line.value("SUBJECT", "BINARY|PID", *subject,
             "A program or library, or a running process with all that it has loaded",
             need::required);
  return [subject] {
    const bool is_process = parse_number(*subject) && !std::filesystem::is_regular_file(*subject);
    std::set<std::string> listings;
    for (const std::string& path : is_process ? binaries_of(*subject) : std::set{*subject})
      add_listings(path, listings);
    if (listings.empty())
      fail("{}: holds no evtrace provider; give a program or library that declares one", *subject);
    for (const std::string& listing : listings) print(listing);
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
