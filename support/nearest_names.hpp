#pragma once

#include <evtrace/error.hpp>
#include <string>
#include <vector>

namespace evtrace::inline v1 {

/// A trace has nothing of the name that was asked for.
class unknown_name : public error {
 public:
  using error::error;
};

/// "the nearest are a, b and c", of the few that are spelt most like `wanted`. A name also counts
/// by what follows its first slash. `names` is not empty.
std::string nearest_names(std::string_view wanted, std::vector<std::string> names,
                          std::string (*spell)(const std::string&) = nullptr);

}  // namespace evtrace::inline v1
