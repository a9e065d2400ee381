#pragma once

#include <array>
#include <evtrace/detail/declaring/schema_format.hpp>

#include "base/model/model.hpp"

// The types that a .tmf file gives to arguments, such as ItemLong, both ways.
namespace evtrace::inline v1::model {

struct item_type {
  std::string_view names;  ///< After "Item", separated by spaces. The first is the one to write.
  in_type in = in_type::unknown;
  argument_display display = argument_display::plain;
  out_type out = out_type::standard;
  std::size_t length = 0;
  detail::map_kind map = detail::map_kind::none;

  [[nodiscard]] constexpr std::string_view name() const {
    std::size_t size = 0;
    while (size < names.size() && names[size] != ' ') ++size;
    return names.substr(0, size);
  }
};

inline constexpr auto item_types = std::to_array<item_type>({
    {"Char", in_type::int8, argument_display::number},
    {"UChar", in_type::uint8, argument_display::number},
    {"CharShort Short", in_type::int16, argument_display::number},
    {"UShort", in_type::uint16, argument_display::number},
    {"Long", in_type::int32, argument_display::number},
    {"Enum", in_type::int32, argument_display::enumerator},
    {"FlagsEnum", in_type::int32, argument_display::flags},
    {"ULong ULongX", in_type::uint32, argument_display::number},
    {"LongLong", in_type::int64, argument_display::number},
    {"ULongLong LongLongO", in_type::uint64, argument_display::number},
    {"LongLongX LongLongXX", in_type::hex_int64, argument_display::number},
    {"Ptr", in_type::pointer, argument_display::number},
    {"Float", in_type::float32, argument_display::real},
    {"Double", in_type::float64, argument_display::real},
    {"LongDouble", in_type::binary, argument_display::long_real, out_type::standard, 10},
    {"QuadDouble", in_type::binary, argument_display::long_real, out_type::standard, 16},
    {"String RString", in_type::ansi_string},
    {"WString RWString", in_type::unicode_string},
    {"PString", in_type::counted_ansi_string},
    {"PWString", in_type::counted_unicode_string},
    {"PU32String", in_type::counted_binary, argument_display::utf32_text},
    {"Guid CLSID IID LIBID", in_type::guid},
    {"NTSTATUS NTerror NDIS_STATUS", in_type::uint32, argument_display::nt_status,
     out_type::ntstatus},
    {"NDIS_OID", in_type::hex_int32},
    {"WINERROR", in_type::uint32, argument_display::win32_error},
    {"HRESULT", in_type::uint32, argument_display::hresult, out_type::hresult},
    {"IPAddr", in_type::uint32, argument_display::plain, out_type::ipv4},
    {"IPV6Addr", in_type::binary, argument_display::plain, out_type::ipv6, 16},
    {"MACAddr", in_type::binary, argument_display::mac_address, out_type::standard, 6},
    {"Port", in_type::uint16, argument_display::plain, out_type::port},
    {"Timestamp TimeStamp", in_type::filetime},
    {"TimeDelta", in_type::int64, argument_display::duration},
    {"WaitTime", in_type::filetime, argument_display::due_time},
    {"Sid", in_type::sid},
    {"ListByte", in_type::uint8, argument_display::list},
    {"ListShort", in_type::uint16, argument_display::list},
    {"ListLong", in_type::uint32, argument_display::list},
    {"SetByte", in_type::uint8, argument_display::set},
    {"SetShort", in_type::uint16, argument_display::set},
    {"SetLong", in_type::uint32, argument_display::set},
    {"Char4", in_type::hex_int32, argument_display::four_characters},
    {"HexDump HexBytes", in_type::counted_binary, argument_display::hex_dump},
    {"Errno", in_type::int32, argument_display::error_number},
    {.names = "NamedValue", .in = in_type::int64, .map = detail::map_kind::values},
    {.names = "NamedBits", .in = in_type::int64, .map = detail::map_kind::bits},
});

/// A name that is not in the table does not compile.
consteval item_type item_named(std::string_view name) {
  std::size_t at = 0;
  while (item_types.at(at).name() != name) ++at;
  return item_types[at];
}

/// In any letter case.
std::optional<item_type> find_item_type(std::string_view name);

/// Of a field that add_argument() has made.
item_type item_type_of(const field& argument, const provider& owner);

/// Adds a field to the one statement of `owner`. `names` are those in the type's parentheses.
void add_argument(provider& owner, std::string name, const item_type& type,
                  std::vector<std::string> names);

}  // namespace evtrace::inline v1::model
