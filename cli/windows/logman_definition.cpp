#include "cli/windows/logman_definition.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "cli/windows/logman_plan.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::cli {

namespace {

// The file is the number of runs and then the flags, each followed by a zero byte.
constexpr std::string_view extension = ".logman";

}  // namespace

std::vector<std::string> logman_definition::saved_names(const collect::registry& table) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator{table.folder()}) {
    if (entry.path().extension() == extension) names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

logman_definition::logman_definition(const collect::registry& table, const std::string& wanted_name)
    : name{wanted_name}, flags{parse_logman({})} {
  collect::check_session_name(name);
  for (const std::string& saved : saved_names(table)) {
    if (!equal_ignoring_case(saved, wanted_name)) continue;
    name = saved;
    exists_ = true;
  }
  path_ = table.folder() + "/" + name + std::string{extension};
  if (!exists_) return;
  std::istringstream content{read_file(path_, 1)};
  arguments items;
  for (std::string item; std::getline(content, item, '\0');) items.push_back(item);
  if (items.empty()) return;
  runs = static_cast<std::uint32_t>(parse_number(items[0]).value_or(0));
  flags = parse_logman({items.begin() + 1, items.end()});
}

void logman_definition::merge(const windows_arguments& given) {
  for (auto [flag, uses] : given.flags) {
    if (flag == "-n" || flag == "-y") continue;
    if (flag == "-o" || flag == "-pf") {
      for (arguments& use : uses) use[0] = std::filesystem::absolute(use[0]);
    }
    flags.flags.erase(flag.starts_with("--") ? flag.substr(1) : "-" + flag);
    std::vector<arguments>& kept = flags.flags[flag];
    if (flag != "-p" && flag != "-pf") kept.clear();
    kept.insert(kept.end(), uses.begin(), uses.end());
  }
  if (!flags.has("-o")) flags.flags["-o"] = {{std::filesystem::current_path().string()}};
}

arguments logman_definition::words() const {
  arguments all;
  for (const auto& [flag, uses] : flags.flags) {
    for (const arguments& use : uses) {
      all.push_back(flag);
      all.insert(all.end(), use.begin(), use.end());
    }
  }
  return all;
}

void logman_definition::save() const {
  std::string content = std::to_string(runs) + '\0';
  for (const std::string& word : words()) content += word + '\0';
  output::write_if_changed(path_, content, {});
}

void logman_definition::remove() const { std::filesystem::remove(path_); }

}  // namespace evtrace::inline v1::cli
