#include "cli/windows/logman_plan.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <filesystem>

#include "cli/provider_spec.hpp"
#include "cli/quantities.hpp"
#include "support/fail.hpp"
#include "writer/files/file_names.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr auto logman_flags = std::to_array<windows_flag>({{"-n", 1, 1},
                                                           {"-ets"},
                                                           {"-y"},
                                                           {"-p", 1, 3},
                                                           {"-pf", 1, 1},
                                                           {"-o", 1, 1},
                                                           {"-ow"},
                                                           {"--ow"},
                                                           {"-bs", 1, 1},
                                                           {"-nb", 1, 2},
                                                           {"-ft", 1, 1},
                                                           {"-max", 1, 1},
                                                           {"--max"},
                                                           {"-cnf", 0, 1},
                                                           {"--cnf"},
                                                           {"-f", 1, 1},
                                                           {"-v", 1, 1},
                                                           {"--v"}});

/// [[hh:]mm:]ss
std::uint64_t clock_milliseconds(std::string_view flag, const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.empty() || parts.size() > 3)
    throw usage_error{fmt::format("{}: '{}' is not [[hh:]mm:]ss", flag, text)};
  std::uint64_t seconds = 0;
  for (const std::string_view part : parts)
    seconds = seconds * 60 + to_number(flag, part, UINT32_MAX);
  return seconds * 1000;
}

detail::filter_rule rule_from(arguments words) {
  words.resize(3);
  return make_rule(words[0], words[1], words[2]);
}

/// A provider, which may be in quotes, then its keywords and level. '#' and ';' start a comment.
arguments words_of_line(std::string_view line) {
  line = trim(line.substr(0, line.find_first_of("#;")));
  arguments words;
  while (!line.empty()) {
    const bool enclosed = line[0] == '"' || line[0] == '(';
    const std::size_t end =
        std::min(enclosed ? line.find(line[0] == '"' ? '"' : ')', 1) : line.find_first_of(" \t"),
                 line.size());
    words.emplace_back(enclosed ? line.substr(1, end - 1) : line.substr(0, end));
    line = trim(line.substr(std::min(end + 1, line.size())));
  }
  return words;
}

void add_rules_from_file(const std::string& path, std::vector<detail::filter_rule>& rules) {
  const std::string text = read_text_file(path, 1);
  const std::size_t before = rules.size();
  for (const auto& [number, line] : numbered_lines(text)) {
    try {
      const arguments words = words_of_line(line);
      if (words.size() > 3)
        throw usage_error{"expected a provider, then perhaps its keywords and level"};
      if (!words.empty()) rules.push_back(rule_from(words));
    } catch (const usage_error& mistake) {
      fail("{}:{}: {}", path, number, mistake.what());
    }
  }
  if (rules.size() == before) fail("{}: names no provider", path);
}

std::string output_path(const std::string& name, const windows_arguments& given,
                        std::uint32_t run_number) {
  std::filesystem::path path = given.value("-o", ".");
  if (std::filesystem::is_directory(path)) path /= name;
  if (!equal_ignoring_case(path.extension().string(), ".etl")) path += ".etl";
  const std::string versioning =
      given.has("--v") ? ""
                       : given.value("-v", run_number != 0 && !given.has("-cnf") ? "nnnnnn" : "");
  if (equal_ignoring_case(versioning, "mmddhhmm")) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    ::localtime_r(&now, &local);
    return path.replace_filename(fmt::format("{}_{:%m%d%H%M}.etl", path.stem().string(), local));
  }
  if (!versioning.empty() && !equal_ignoring_case(versioning, "nnnnnn"))
    throw usage_error{"-v: give nnnnnn or mmddhhmm"};
  // Rotated files have their numbers already.
  return versioning.empty() || given.has("-cnf")
             ? path.string()
             : collect::numbered_path(path, std::max(run_number, 1U));
}

}  // namespace

windows_arguments parse_logman(const arguments& words) { return {"logman", words, logman_flags}; }

std::vector<detail::filter_rule> logman_rules(const windows_arguments& given) {
  std::vector<detail::filter_rule> rules;
  for (const std::string& path : given.values("-pf")) add_rules_from_file(path, rules);
  if (given.has("-p"))
    std::ranges::transform(given.flags.at("-p"), std::back_inserter(rules), rule_from);
  return rules;
}

collect::session_plan logman_plan(const std::string& name, const windows_arguments& given,
                                  std::uint32_t run_number) {
  collect::session_plan plan{name, output_path(name, given, run_number)};
  for (const detail::filter_rule& rule : logman_rules(given))
    collect::replace_rule(plan.filter, rule);
  collect::session_settings& settings = plan.settings;
  settings.overwrite = given.has("-ow");
  settings.buffer_size = to_number("-bs", given.value("-bs", "64"), UINT32_MAX) << 10;
  // Its maximum, or its minimum where that stands alone.
  settings.buffer_count = to_number("-nb", given.value("-nb", "0"), UINT32_MAX);
  settings.flush_period_ms = clock_milliseconds("-ft", given.value("-ft", "1"));
  settings.size_limit = to_number("-max", given.value("-max", "0"), UINT32_MAX) << 20;
  settings.rotate = given.has("-cnf");
  settings.rotate_period_ms = clock_milliseconds("-cnf", given.value("-cnf", "0"));
  if (settings.rotate && settings.rotate_period_ms == 0 && settings.size_limit == 0)
    throw usage_error{"-cnf needs a time, or -max"};
  const std::string format = given.value("-f", "bin");
  if (equal_ignoring_case(format, "bincirc")) {
    if (settings.size_limit == 0 || settings.rotate)
      throw usage_error{"-f bincirc needs -max, and cannot go with -cnf"};
    settings.target = collect::destination::ring;
  } else if (!equal_ignoring_case(format, "bin")) {
    throw usage_error{fmt::format("logman: -f {} is not supported; give bin or bincirc", format)};
  }
  return plan;
}

}  // namespace evtrace::inline v1::cli
