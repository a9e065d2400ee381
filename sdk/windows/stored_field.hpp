#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <optional>

#include "base/model/vocabulary.hpp"
#include "sdk/common/byte_reader.hpp"

namespace evtrace::inline v1::detail {

/// A map of schema bytes, read in place.
struct stored_map {
  stored_map() = default;
  stored_map(map_kind its_kind, byte_reader& bytes) noexcept : kind{its_kind} {
    name = bytes.counted_text();
    auto left = bytes.read<std::uint16_t>();
    const byte_view start = bytes.rest();
    for (; left > 0; --left) {
      const auto value = bytes.read<std::uint32_t>();
      bytes.counted_text();
      has_names = has_names || kind == map_kind::values || std::has_single_bit(value);
    }
    entries = start.first(start.size() - bytes.rest().size());
  }

  /// The first that it has, or none.
  [[nodiscard]] std::string_view name_of(std::uint64_t value) const noexcept {
    for (byte_reader rest{entries}; !rest.at_end();) {
      const bool matches = rest.read<std::uint32_t>() == value;
      if (const std::string_view text = rest.counted_text(); matches) return text;
    }
    return {};
  }

  map_kind kind = map_kind::none;
  std::string_view name;  ///< Or the unit.
  byte_view entries;
  bool has_names = false;
};

/// A field of schema bytes, read in place, since a write must not allocate. Undeclared events and
/// statements have counted strings only.
struct stored_field {
  /// None at the end of a list.
  static std::optional<stored_field> take(byte_reader& bytes) noexcept {
    stored_field next{.name = bytes.counted_text()};
    if (next.name.empty()) return std::nullopt;
    next.in = bytes.read<in_type>();
    next.out = bytes.read<out_type>();
    next.shape = bytes.read<field_shape>();
    next.count = bytes.read<std::uint16_t>();
    next.length = bytes.read<std::uint16_t>();
    if (const auto kind = bytes.read<map_kind>(); kind != map_kind::none) next.map = {kind, bytes};
    next.members = bytes.rest();
    while (next.in == in_type::structure && take(bytes)) continue;
    return next;
  }

  /// Of one value. 0 if a u16 before it gives that, and for a struct.
  [[nodiscard]] std::size_t size() const noexcept {
    return in == in_type::pointer ? sizeof(void*) : length != 0 ? length : model::fixed_size(in);
  }

  [[nodiscard]] bool is_signed() const noexcept {
    return model::is_signed(in) || out == out_type::signed_integer;
  }

  /// Extends the sign of a value.
  [[nodiscard]] std::uint64_t widen(std::uint64_t bits) const noexcept {
    const std::size_t unused = 64 - 8 * size();
    return is_signed()
               ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused)
               : bits;
  }

  std::string_view name;
  in_type in{};
  out_type out{};
  field_shape shape{};
  std::uint16_t count = 0;
  std::uint16_t length = 0;
  stored_map map{};
  byte_view members{};  ///< They end with an empty name.
};

/// The second section of an undeclared event or a statement.
inline byte_view arguments_of(const schema_header& schema) noexcept {
  byte_reader whole{{reinterpret_cast<const std::byte*>(&schema), schema.size}};
  whole.read<schema_header>();
  whole.bytes(whole.read<std::uint32_t>());
  return whole.bytes(whole.read<std::uint32_t>());
}

}  // namespace evtrace::inline v1::detail
