#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/guid.hpp>

#include "sdk/common/byte_reader.hpp"

namespace evtrace::inline v1::detail {

inline byte_view bytes_of(const schema_header& schema) noexcept {
  return {reinterpret_cast<const std::byte*>(&schema), schema.size};
}

/// Reads the provider section of a schema, in place.
struct provider_identity {
  explicit provider_identity(byte_view schema) noexcept {
    byte_reader whole{schema};
    whole.read<schema_header>();
    byte_reader section{whole.bytes(whole.read<std::uint32_t>())};
    id = section.read<guid>();
    name = section.counted_text();
    conventions = section.read<std::uint8_t>() != 0;
    section.read<std::uint8_t>();
    keyword_table = section.rest();
  }

  /// Calls `visit(mask, name)` for each keyword.
  template <class Visit>
  void for_each_keyword(Visit visit) const {
    for (byte_reader table{keyword_table}; !table.at_end();) {
      const std::uint64_t mask = std::uint64_t{1} << table.read<std::uint8_t>() % 64;
      visit(mask, table.counted_text());
    }
  }

  /// 0 if the provider has no such keyword.
  [[nodiscard]] std::uint64_t keyword_mask(std::string_view wanted) const noexcept {
    std::uint64_t found = 0;
    for_each_keyword([&](std::uint64_t mask, std::string_view keyword_name) {
      if (equal_ignoring_case(keyword_name, wanted)) found |= mask;
    });
    return found;
  }

  guid id;
  std::string_view name;
  bool conventions = false;
  byte_view keyword_table;
};

/// Reads the first section of an undeclared event's schema, in place.
struct undeclared_head {
  explicit undeclared_head(byte_view schema) noexcept {
    byte_reader whole{schema};
    whole.read<schema_header>();
    byte_reader section{whole.bytes(whole.read<std::uint32_t>())};
    provider_hash = section.read<std::uint64_t>();
    role = section.read<event_role>();
    level = section.read<std::uint8_t>();
    name = section.counted_text();
  }

  std::uint64_t provider_hash = 0;
  event_role role = event_role::plain;
  std::uint8_t level = 0;
  std::string_view name;
};

}  // namespace evtrace::inline v1::detail
