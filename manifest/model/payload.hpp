#pragma once

#include "base/model/model.hpp"
#include "base/text.hpp"

// The wire form of every field type, for whoever has to take a payload apart.
namespace evtrace::inline v1::model {

/// A field, an element or a member. Values lie in one list, each followed by all that it contains.
struct field_value {
  enum class shape : std::uint8_t { scalar, array, structure };
  /// Of the alternatives of an optional or variant, one is shown or absent, and the others left
  /// out.
  enum class presence : std::uint8_t { shown, absent, left_out };

  const model::field* field = nullptr;
  byte_view bytes{};  ///< A scalar's, without its count or terminator.
  std::uint32_t descendants = 0;
  shape form = shape::scalar;
  presence state = presence::shown;
  presence as_alternative = presence::shown;  ///< What `state` would be if it were not hidden.
  const std::string* note = nullptr;          ///< What a code pointer points to.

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

  [[nodiscard]] bool is_hidden() const {
    return state == presence::left_out || field->out == out_type::hidden;
  }

  [[nodiscard]] const field_value* next_sibling() const { return this + 1 + descendants; }

  template <class Visit>
  void for_each_child(Visit visit) const {
    for (const field_value* child = this + 1; child != next_sibling();
         child = child->next_sibling())
      visit(*child);
  }

  /// The one member of a struct that unwraps, or else itself. The members of an alternative that
  /// is a struct are flattened, and have longer labels.
  [[nodiscard]] const field_value& unwrapped() const {
    const field_value* found = this;
    if (form == shape::structure && field->notes.unwraps && state == presence::shown) [[unlikely]] {
      for_each_child([&](const field_value& member) {
        if (member.state != presence::left_out && member.field->label() == "value") found = &member;
      });
    }
    return *found;
  }

  template <class Visit>
  void for_each_shown_child(Visit visit) const {
    for_each_child([&](const field_value& child) {
      if (child.state != presence::left_out) visit(child.unwrapped());
    });
  }
};

struct payload_values {
  std::vector<field_value> values{};
  std::vector<std::uint32_t> top_level{};  ///< Where each of the template's fields is in `values`.
  const model::field* unfit = nullptr;     ///< The field at which the payload ran out, if it did.
  byte_view undecoded{};                   ///< What is left of the payload.
  std::vector<std::uint32_t> open_members{};  ///< Only for read(), which reuses its memory.

  /// Cuts the payload into values, as far as it fits.
  void read(std::span<const model::field> fields, byte_view payload, std::size_t pointer_size);

  [[nodiscard]] const field_value& field(std::size_t index) const {
    return values[top_level[index]];
  }

  /// The field, or the later alternative that stands for it.
  [[nodiscard]] const field_value& shown_field(std::size_t index) const {
    std::size_t at = index;
    while (at < top_level.size() && field(at).state == field_value::presence::left_out &&
           field(at).field->notes.alternative != 0)
      ++at;
    return field(at < top_level.size() ? at : index);
  }

  [[nodiscard]] bool fits() const { return unfit == nullptr && undecoded.empty(); }

  [[nodiscard]] const field_value* find(std::string_view name) const {
    for (const std::uint32_t at : top_level) {
      if (values[at].state != field_value::presence::left_out && values[at].field->label() == name)
        return &values[at];
    }
    return nullptr;
  }
};

/// A value's name, its bits' names joined by '|', or else the number.
void append_mapped(std::string& to, const value_map& map, const field_value& value);

}  // namespace evtrace::inline v1::model
