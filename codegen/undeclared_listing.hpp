#pragma once

#include <set>

#include "base/model/model.hpp"
#include "base/text.hpp"

// What a binary can write beyond its manifest.
namespace evtrace::inline v1::codegen {

struct undeclared_entry {
  std::string name;
  model::event_role role;
  std::uint8_t level;

  friend auto operator<=>(const undeclared_entry&, const undeclared_entry&) = default;
};

struct undeclared_listing {
  std::string provider;
  guid id;
  std::set<undeclared_entry> entries{};
};

/// One for each provider with undeclared events, and for each that is declared in C.
std::vector<undeclared_listing> undeclared_in(byte_view binary);

bool has_c_provider(byte_view binary);

}  // namespace evtrace::inline v1::codegen
