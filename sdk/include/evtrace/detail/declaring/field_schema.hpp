#pragma once

#include <evtrace/detail/declaring/member_check.hpp>
#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/detail/declaring/type_name.hpp>
#include <evtrace/detail/wire/field_kinds.hpp>
#include <evtrace/event_info.hpp>

// Describes fields in a schema, and refuses the types that a manifest cannot hold.
namespace evtrace::inline v1::detail {

struct field_head {
  std::string_view name;
  field_shape shape = field_shape::single;
  std::size_t count = 0;

  constexpr void describe(section_builder& out, in_type in, out_type shown, std::size_t length = 0,
                          map_kind map = map_kind::none) const {
    out.text(name);
    out.number(in);
    out.number(shown);
    out.number(shape);
    out.number(static_cast<std::uint16_t>(count));
    out.number(static_cast<std::uint16_t>(length));
    out.number(map);
  }
};

/// `Size` is that of the field in which the values are looked up.
template <class Enum, std::size_t Size, template <class...> class List, class... Enumerator>
constexpr void describe_map(section_builder& out, List<Enumerator...> /*enumerators*/) {
  out.text(type_name<Enum>());
  out.number(static_cast<std::uint16_t>(sizeof...(Enumerator)));
  ((out.number(static_cast<std::uint32_t>(enum_bits<Size>(Enumerator::value))),
    out.text(Enumerator::name)),
   ...);
}

template <string_form Form, class T>
constexpr void describe_text(section_builder& out, const field_head& head) {
  constexpr bool counted = Form == string_form::counted;
  if constexpr (sizeof(typename decltype(text_of(std::declval<const T&>()))::value_type) == 2) {
    head.describe(out, counted ? in_type::counted_unicode_string : in_type::unicode_string,
                  out_type::standard);
  } else {
    head.describe(out, counted ? in_type::counted_ansi_string : in_type::ansi_string,
                  out_type::utf8);
  }
}

template <string_form Form, bool InStruct, class T>
constexpr void describe_members(section_builder& out);

template <string_form Form, bool InStruct, class Field>
constexpr void describe_field(section_builder& out, field_head head) {
  static_assert(!is_32_bit_text<Field>(),
                "evtrace: unsupported field type: a manifest has no text of wchar_t or char32_t; "
                "use UTF-8 or a u16string_view");
  if constexpr (mapped_enum<Field>) {
    head.describe(out, scalar<Field>::in,
                  keeps_sign<Field> ? out_type::signed_integer : out_type::standard, 0,
                  is_flags<Field> ? map_kind::bits : map_kind::values);
    describe_map<Field, sizeof(Field)>(out, boost::describe::describe_enumerators<Field>{});
  } else if constexpr (scalar_field<Field>) {
    head.describe(out, scalar<Field>::in, scalar<Field>::out,
                  scalar<Field>::in == in_type::binary ? sizeof(Field) : 0);
  } else if constexpr (string_field<Field>) {
    describe_text<Form, Field>(out, head);
  } else if constexpr (described_struct<Field>) {
    static_assert(boost::mp11::mp_size<members_of<Field>>::value != 0,
                  "evtrace: unsupported field type: a struct without members");
    head.describe(out, in_type::structure, out_type::standard);
    describe_members<Form, true, Field>(out);
  } else if constexpr (bytes_field<Field>) {
    constexpr bool counted = fixed_extent<Field>() == 0 && Form == string_form::counted;
    head.describe(out, counted ? in_type::counted_binary : in_type::binary, out_type::standard,
                  fixed_extent<Field>());
  } else if constexpr (range_field<Field>) {
    using element = element_of<Field>;
    static_assert(!range_field<element> || (bytes_field<element> && fixed_extent<element>() != 0),
                  "evtrace: unsupported field type: an array of arrays; wrap the inner one in a "
                  "described struct");
    static_assert(!InStruct || !described_struct<element>,
                  "evtrace: unsupported field type: a manifest cannot hold an array of structs "
                  "inside a struct");
    head.count = fixed_extent<Field>();
    head.shape = head.count != 0 ? field_shape::fixed_array : field_shape::counted_array;
    describe_field<Form, InStruct, element>(out, head);
  } else {
    static_assert(scalar_field<Field>,
                  "evtrace: unsupported field type; a struct needs BOOST_DESCRIBE_STRUCT, and "
                  "docs/events.md lists the other types");
  }
}

template <string_form Form, bool InStruct, template <class...> class List, class... Member>
constexpr void describe_each(section_builder& out, List<Member...> /*members*/) {
  (describe_field<Form, InStruct, member_type<Member>>(out, {Member::name}), ...);
  out.text("");
}

template <string_form Form, bool InStruct, class T>
constexpr void describe_members(section_builder& out) {
  static_assert(std::is_aggregate_v<T>,
                "evtrace: an event, and a struct in it, must be a plain struct: no constructors, "
                "private members or virtual functions");
  static_assert(
      described_struct<T> || std::is_empty_v<T>,
      "evtrace: this struct needs a BOOST_DESCRIBE_STRUCT, after it and in its own namespace");
  static_assert(!std::is_aggregate_v<T> || !described_struct<T> || describes_every_member<T>(),
                "evtrace: a member is left out of BOOST_DESCRIBE_STRUCT");
  static_assert(all_different(member_names(members_of<T>{})),
                "evtrace: BOOST_DESCRIBE_STRUCT lists a member twice");
  describe_each<Form, InStruct>(out, members_of<T>{});
}

/// The template's fields: a range whose length varies may bring a count field along.
template <template <class...> class List, class... Member>
constexpr std::size_t most_template_fields(List<Member...> /*members*/) {
  return (
      sizeof...(Member) + ... +
      std::size_t{range_field<member_type<Member>> && fixed_extent<member_type<Member>>() == 0});
}

}  // namespace evtrace::inline v1::detail
