#pragma once

#include <set>

#include "decoder/machine/lifetimes.hpp"
#include "decoder/windows/late_notes.hpp"

namespace evtrace::inline v1::decode {

/// A trace often names a thing only in a rundown, or when it ends. This notes such a fact at the
/// earliest record that it can hold for: where the id was last given up, where its process began,
/// or at the first.
class origin_finder {
 public:
  explicit origin_finder(late_notes& notes) : notes_{notes} {}

  /// `first` is the number of the machine's first record.
  void add(std::uint64_t number, std::uint64_t first, const fact& found);

 private:
  using thing = std::pair<subject, std::uint64_t>;

  struct known_process {
    std::uint64_t since = 0;
    bool is_named = false;
    std::set<thing> code;
  };

  void add_process(std::uint64_t number, std::uint64_t first, const fact& found);
  void add_thing(std::set<thing>& alive, std::uint32_t owner, const thing& id, std::uint64_t number,
                 std::uint64_t since, const fact& found);
  std::uint64_t earliest(std::uint32_t owner, const thing& id, std::uint64_t since);

  late_notes& notes_;
  lifetimes<std::uint32_t, known_process, 64> processes_;
  std::set<thing> of_machine_;
  recent_map<std::pair<std::uint32_t, thing>, std::uint64_t, 1 << 14> ends_;
};

}  // namespace evtrace::inline v1::decode
