#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace evtrace::inline v1::collect {

/// From the least to the most severe.
enum class trigger_kind : std::uint8_t { level, event, slower, crash };
inline constexpr std::array<std::string_view, 4> trigger_kind_names{"level", "event", "slower",
                                                                    "crash"};

/// Something that makes a ring save itself.
struct trigger {
  trigger_kind kind = trigger_kind::crash;
  std::string spelling{};  ///< As its user gave it.
  std::string pattern{};   ///< For the name of an event or a span.
  std::uint8_t level = 0;
  std::uint64_t bound_ns = 0;
};

struct snapshot_policy {
  std::vector<trigger> triggers{};
  std::string stem{};       ///< An absolute folder, and the start of each file's name.
  std::uint32_t keep = 10;  ///< Of each kind.
  /// Whether to obey a request for this file, which anyone who can write to the pool may have made.
  std::function<bool(std::string_view)> may_save_as{};

  [[nodiscard]] std::string series(trigger_kind kind) const {
    return stem + "-" + std::string{trigger_kind_names[static_cast<std::size_t>(kind)]} + ".etl";
  }
  /// Where a snapshot is until it is whole.
  [[nodiscard]] std::string unfinished_path() const { return stem + ".part"; }
};

}  // namespace evtrace::inline v1::collect
