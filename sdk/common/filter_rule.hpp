#pragma once

#include <array>
#include <atomic>
#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/guid.hpp>

#include "sdk/common/fixed_text.hpp"
#include "sdk/common/provider_identity.hpp"

namespace evtrace::inline v1::detail {

enum class rule_kind : std::uint32_t {
  enable,
  enable_alone,  ///< Other rules do not count for its provider.
  disable,       ///< Nor do they beside this, which enables nothing.
  add_stack      ///< To what other rules enable.
};

/// Picks some events of the providers that it names.
struct filter_rule {
  guid provider{};
  std::array<char, 256> pattern{};        ///< A name with `*`; empty to go by `provider`.
  std::array<char, 128> keyword_names{};  ///< Separated by commas; they add to any_keywords.
  std::uint64_t any_keywords = 0;
  std::uint64_t all_keywords = 0;
  std::array<std::uint16_t, 64> event_ids{};
  std::uint16_t event_id_count = 0;
  std::uint8_t exclude_event_ids = 0;
  std::uint8_t level = 0;
  rule_kind kind = rule_kind::enable;

  [[nodiscard]] bool names(const guid& id, std::string_view name) const noexcept;

  /// The keywords of which an event needs one. `owner.keyword_mask(name)` gives a name's bits.
  template <class Provider>
  [[nodiscard]] std::uint64_t wanted_keywords(const Provider& owner) const {
    std::string_view wanted = padded_text(keyword_names);
    std::uint64_t any = any_keywords == 0 && wanted.empty() ? UINT64_MAX : any_keywords;
    while (!wanted.empty()) any |= owner.keyword_mask(take_item(wanted));
    return any;
  }

  [[nodiscard]] bool adds_stack() const noexcept { return kind == rule_kind::add_stack; }

  /// ETW's rule for level and keywords, and the list of ids: the one rule, for recording and for
  /// decoding.
  template <class Provider>
  [[nodiscard]] bool enables(const Provider& owner, std::uint16_t id, std::uint8_t event_level,
                             std::uint64_t keywords) const {
    if ((level != 0 && event_level > level) || !admits_id(id)) return false;
    return keywords == 0 ||
           ((keywords & wanted_keywords(owner)) != 0 && (keywords & all_keywords) == all_keywords);
  }

  [[nodiscard]] bool admits_id(std::uint16_t id) const noexcept;
};

struct filter_head {
  std::uint32_t rule_count = 0;
  std::uint32_t process_count = 0;  ///< 0: every process.
  std::array<std::uint32_t, 32> processes{};

  [[nodiscard]] bool admits(std::uint32_t process_id) const noexcept;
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

/// Ignores ASCII letter case; `*` stands for any run of characters.
bool matches_pattern(std::string_view pattern, std::string_view name) noexcept;

}  // namespace evtrace::inline v1::detail
