#pragma once

#include <atomic>
#include <bit>

#include "sdk/common/filter_rule.hpp"

// A session's filter, as it lies in the control file.
namespace evtrace::inline v1::detail {

/// A namespace's inode number is larger than any process id.
constexpr bool is_pid_namespace(std::uint32_t number) { return number > INT32_MAX; }

struct filter_head {
  std::uint32_t rule_count = 0;
  std::uint32_t process_count = 0;  ///< 0: every process.
  /// Ids, as the processes see them, and last perhaps the namespace that they are in.
  std::array<std::uint32_t, 32> processes{};

  /// 0: any.
  [[nodiscard]] std::uint32_t pid_namespace() const noexcept {
    const std::uint32_t last =
        process_count != 0 ? processes[(process_count - 1) % processes.size()] : 0;
    return is_pid_namespace(last) ? last : 0;
  }

  [[nodiscard]] bool admits(std::uint32_t process_id) const noexcept {
    return process_count == 0 || is_listed(processes, process_count, process_id);
  }
};

/// A value that may be read while it is rewritten. The reader finds out from a version number.
template <class T>
class racy {
 public:
  [[nodiscard]] T load() const noexcept {
    std::array<std::uint64_t, sizeof(T) / 8> copy;
    // Acquire: the version is read again only after the words.
    for (std::size_t i = 0; i < copy.size(); ++i)
      copy[i] = words_[i].load(std::memory_order_acquire);
    return std::bit_cast<T>(copy);
  }

  void store(const T& value) noexcept {
    const auto copy = std::bit_cast<std::array<std::uint64_t, sizeof(T) / 8>>(value);
    for (std::size_t i = 0; i < copy.size(); ++i)
      words_[i].store(copy[i], std::memory_order_release);
  }

 private:
  std::array<std::atomic<std::uint64_t>, sizeof(T) / 8> words_;
};

struct stored_filter {
  static constexpr std::size_t most_rules = 64;

  racy<filter_head> head;
  std::array<racy<filter_rule>, most_rules> rules;
};

}  // namespace evtrace::inline v1::detail
