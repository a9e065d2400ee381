// A span, an event, a counter and a log statement, none of which needs a declaration.
//
//   evtrace record -o one_line.etl -- one_line

#include <evtrace/evtrace.hpp>
#include <map>
#include <optional>
#include <string>

struct Db : evtrace::provider<Db> {
  static constexpr evtrace::provider_info info{.name = "Db"};
};

namespace {

std::optional<int> get(const std::map<std::string, int>& table, const std::string& key) {
  EVTRACE_SPAN(Db, info, "Get", key);
  EVTRACE_COUNTER(Db, "rows", table.size());
  const auto found = table.find(key);
  if (found == table.end()) {
    EVTRACE_EVENT(Db, warning, "Miss", key, evtrace::named<"rows">(table.size()));
    return std::nullopt;
  }
  EVTRACE_FMT(Db, info, "{} is {:#x}", key, found->second);
  return found->second;
}

}  // namespace

int main() {
  const std::map<std::string, int> table{{"answer", 42}};
  return get(table, "answer") && !get(table, "question") ? 0 : 1;
}
