#pragma once

#include <map>

#include "base/model/model.hpp"
#include "base/text.hpp"
#include "base/unique_names.hpp"

namespace evtrace::inline v1::model {

struct described_fields {
  std::vector<field> fields{};
  std::vector<std::string_view> member_names{};
  std::vector<std::size_t> member_positions{};  ///< In `fields`, where counts stand between them.
};

/// Turns the members of C++ structs into a template's fields: adds the fields that hold counts,
/// spreads out optionals and variants, flattens nested structs, and gathers enums into the
/// provider's maps.
class described_field_reader {
 public:
  explicit described_field_reader(std::vector<value_map>& maps) : maps_{maps} {}

  described_fields read(byte_reader& bytes);

 private:
  struct member;
  member read_member(byte_reader& bytes, std::string_view name, int depth);
  std::vector<member> read_members(byte_reader& bytes, int depth, bool of_choice = false);
  /// A choice becomes its selector and its alternatives, which are all shown as `label`.
  void add_member(member added, const std::string& label, std::vector<member>& into);
  std::optional<std::size_t> read_map(byte_reader& bytes);
  static void flatten(std::vector<member>& members, const std::string& prefix,
                      std::vector<member>& into);
  static std::vector<field> lay_out(std::vector<member>& members,
                                    std::vector<std::size_t>& positions);

  std::vector<value_map>& maps_;
  std::map<std::string_view, std::size_t> map_of_bytes_;
  unique_names map_names_;
  std::size_t selectors_ = 0;
};

}  // namespace evtrace::inline v1::model
