#pragma once

#include <array>
#include <optional>

#include "base/text.hpp"
#include "etl/format/layout.hpp"

namespace evtrace::inline v1::etl {

/// For a process or thread that a record does not name.
inline constexpr std::uint32_t no_id = UINT32_MAX;

enum class record_kind : std::uint8_t { event, kernel, classic, instance, message };

/// Any record, in the terms of an EVENT_HEADER. Its views point into the buffer that it came from.
struct record {
  record_kind kind = record_kind::event;
  std::uint8_t pointer_size = 8;
  std::uint8_t group = 0;  ///< A kernel record's class.
  bool has_ticks = true;
  std::uint32_t sequence = 0;  ///< A message's.

  /// `provider` is a classic record's class or a message's GUID, and the descriptor's id a
  /// message's number.
  event_header header{};

  byte_view items{};  ///< Extended items, or an instance record's ids.
  byte_view payload{};

  /// Where in `items` the data of each type of item is, by slot_of().
  struct item_place {
    std::uint16_t offset = 0;
    std::uint16_t size = 0;
  };
  static constexpr std::array known_items{item_type::related_activity, item_type::terminal_session,
                                          item_type::stack32,          item_type::stack64,
                                          item_type::event_schema,     item_type::provider_traits};
  std::array<item_place, known_items.size()> item_places{};

  /// Beyond the last for a type that is not known.
  static constexpr std::size_t slot_of(item_type type) {
    std::size_t slot = 0;
    while (slot < known_items.size() && known_items[slot] != type) ++slot;
    return slot;
  }

  /// The data of an extended item; empty if the record has none of this type.
  template <item_type Type>
  [[nodiscard]] byte_view item() const {
    const item_place place = std::get<slot_of(Type)>(item_places);
    return items.subspan(place.offset, place.size);
  }

  [[nodiscard]] std::optional<guid> related_activity() const {
    const byte_view data = item<item_type::related_activity>();
    return data.size() == sizeof(guid) ? std::optional{byte_reader{data}.read<guid>()}
                                       : std::nullopt;
  }
};

/// Reads the record at the front of `bytes`, and moves past it. Returns null, or what is wrong.
/// `pointer_size` is the file's, for messages that do not state theirs.
const char* take_record(byte_view& bytes, std::uint8_t pointer_size, record& into);

}  // namespace evtrace::inline v1::etl
