#include "support/nearest_names.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"

namespace evtrace::inline v1 {
namespace {

/// Levenshtein's, without regard to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t longest = 100;
  a = a.substr(0, longest);
  b = b.substr(0, longest);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0U);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::size_t diagonal = std::exchange(row[0], i + 1);
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced =
          diagonal + (equal_ignoring_case(a.substr(i, 1), b.substr(j, 1)) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_names(std::string_view wanted, std::vector<std::string> names,
                          std::string (*spell)(const std::string&)) {
  constexpr std::size_t most = 3;
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (std::string& name : names) {
    const std::size_t distance = std::min(edit_distance(wanted, name),
                                          edit_distance(wanted, name.substr(name.find('/') + 1)));
    ranked.emplace_back(distance, spell != nullptr ? spell(name) : std::move(name));
  }
  std::ranges::sort(ranked);
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  ranked.resize(std::min(ranked.size(), most));
  std::string text = ranked.size() == 1 ? "the nearest is " : "the nearest are ";
  for (std::size_t i = 0; i < ranked.size(); ++i)
    text += (i == 0 ? "" : i + 1 == ranked.size() ? " and " : ", ") + ranked[i].second;
  return text;
}

}  // namespace evtrace::inline v1
