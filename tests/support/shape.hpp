#pragma once

#include "harness.hpp"

namespace harness {

/// The events as NAME:ACTIVITY<PARENT, where activities are numbered as they appear and 0 is none.
inline std::string shape_of(const std::string& trace, const std::string& provider = "Db") {
  return query_events(trace, provider, R"jq(
      (reduce (.[] | (.related_activity, .activity) | values) as $id ({};
               .[$id] //= length + 1)) as $numbers
      | map((if .file then .message else .event end) + ":\($numbers[.activity // ""] // 0)"
            + (if .related_activity then "<\($numbers[.related_activity])" else "" end))
      | join(" "))jq",
                      true);
}

}  // namespace harness
