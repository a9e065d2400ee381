#pragma once

#include <string>
#include <vector>

namespace evtrace::inline v1 {

/// "the nearest are a, b and c", of the few that are spelt most like `wanted`. A name also counts
/// by what follows its first slash. `names` is not empty.
std::string nearest_names(std::string_view wanted, std::vector<std::string> names,
                          std::string (*spell)(const std::string&) = nullptr);

}  // namespace evtrace::inline v1
