#pragma once

#include "manifest/model/model.hpp"
#include "support/text.hpp"

// The wire form of every field type, for whoever has to take a payload apart.
namespace evtrace::inline v1::model {

/// A field, an element or a member. Values lie in one list, each followed by all that it contains.
struct field_value {
  enum class shape : std::uint8_t { scalar, array, structure };

  const model::field* field = nullptr;
  byte_view bytes{};  ///< A scalar's, without its count or terminator.
  std::uint32_t descendants = 0;
  shape form = shape::scalar;
  const std::string* note = nullptr;  ///< What a code pointer points to.

  /// The bytes as an integer, sign-extended if its type is signed.
  [[nodiscard]] std::uint64_t bits() const {
    byte_reader reader{bytes};
    const bool is_signed = field->in == in_type::int8 || field->in == in_type::int16 ||
                           field->in == in_type::int32 || field->has_sign;
    const auto widen = [is_signed]<class T>(T narrow) {
      return is_signed ? static_cast<std::uint64_t>(static_cast<std::make_signed_t<T>>(narrow))
                       : narrow;
    };
    if (bytes.size() == 4) return widen(reader.read<std::uint32_t>());
    if (bytes.size() == 2) return widen(reader.read<std::uint16_t>());
    if (bytes.size() == 1) return widen(reader.read<std::uint8_t>());
    return reader.read<std::uint64_t>();
  }

  [[nodiscard]] std::uint64_t unsigned_bits() const {
    return bytes.size() < 8 ? bits() & ((std::uint64_t{1} << 8 * bytes.size()) - 1) : bits();
  }

  [[nodiscard]] const field_value* next_sibling() const { return this + 1 + descendants; }

  template <class Visit>
  void for_each_child(Visit visit) const {
    for (const field_value* child = this + 1; child != next_sibling();
         child = child->next_sibling())
      visit(*child);
  }
};

struct payload_values {
  std::vector<field_value> values{};
  std::vector<std::uint32_t> top_level{};  ///< Where each of the template's fields is in `values`.
  const model::field* unfit = nullptr;     ///< The field at which the payload ran out, if it did.
  byte_view undecoded{};                   ///< What is left of the payload.

  /// Cuts the payload into values, as far as it fits.
  void read(const std::vector<model::field>& fields, byte_view payload, std::size_t pointer_size);

  [[nodiscard]] const field_value& field(std::size_t index) const {
    return values[top_level[index]];
  }
  [[nodiscard]] bool fits() const { return unfit == nullptr && undecoded.empty(); }

  [[nodiscard]] const field_value* find(std::string_view name) const {
    for (const std::uint32_t at : top_level) {
      if (values[at].field->name == name) return &values[at];
    }
    return nullptr;
  }
};

/// A value's name, its bits' names joined by '|', or else the number.
void append_mapped(std::string& to, const value_map& map, const field_value& value);

}  // namespace evtrace::inline v1::model
