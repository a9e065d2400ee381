#pragma once

#include <map>

#include "manifest/model/model.hpp"
#include "support/text.hpp"
#include "support/unique_names.hpp"

namespace evtrace::inline v1::model {

struct described_fields {
  std::vector<field> fields;
  std::vector<std::string_view> member_names;
  std::vector<std::size_t> member_positions;  ///< In `fields`, where counts stand between them.
};

/// Turns the members of C++ structs into a template's fields: adds the fields that hold counts,
/// flattens nested structs, and gathers enums into the provider's maps.
class described_field_reader {
 public:
  explicit described_field_reader(std::vector<value_map>& maps) : maps_{maps} {}

  described_fields read(byte_reader& bytes);

 private:
  struct member;
  std::vector<member> read_members(byte_reader& bytes, int depth);
  std::optional<std::size_t> read_map(byte_reader& bytes);
  static void flatten(std::vector<member>& members, const std::string& prefix,
                      std::vector<member>& into);
  static std::vector<field> lay_out(std::vector<member>& members,
                                    std::vector<std::size_t>& positions);

  std::vector<value_map>& maps_;
  std::map<std::string_view, std::size_t> map_of_bytes_;
  unique_names map_names_;
};

}  // namespace evtrace::inline v1::model
