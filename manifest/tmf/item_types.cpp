#include "manifest/tmf/item_types.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace evtrace::inline v1::decode {
namespace {

using model::in_type;
using model::out_type;

struct item_type {
  std::string_view names;
  in_type in;
  wpp_display display = wpp_display::plain;
  out_type out = out_type::standard;
  std::size_t length = 0;
};

constexpr auto item_types = std::to_array<item_type>({
    {"Char", in_type::int8, wpp_display::number},
    {"UChar", in_type::uint8, wpp_display::number},
    {"CharShort Short", in_type::int16, wpp_display::number},
    {"UShort", in_type::uint16, wpp_display::number},
    {"Long Enum FlagsEnum", in_type::int32, wpp_display::number},
    {"ULong ULongX", in_type::uint32, wpp_display::number},
    {"LongLong", in_type::int64, wpp_display::number},
    {"ULongLong LongLongO", in_type::uint64, wpp_display::number},
    {"LongLongX LongLongXX", in_type::hex_int64, wpp_display::number},
    {"Ptr", in_type::pointer, wpp_display::number},
    {"Float", in_type::float32, wpp_display::real},
    {"Double", in_type::float64, wpp_display::real},
    {"LongDouble", in_type::binary, wpp_display::long_real, out_type::standard, 10},
    {"QuadDouble", in_type::binary, wpp_display::long_real, out_type::standard, 16},
    {"String RString", in_type::ansi_string},
    {"WString RWString", in_type::unicode_string},
    {"PString", in_type::counted_ansi_string},
    {"PWString", in_type::counted_unicode_string},
    {"PU32String", in_type::counted_binary, wpp_display::utf32_text},
    {"Guid CLSID IID LIBID", in_type::guid},
    {"NTSTATUS NTerror NDIS_STATUS", in_type::uint32, wpp_display::plain, out_type::ntstatus},
    {"NDIS_OID", in_type::hex_int32},
    {"WINERROR", in_type::uint32},
    {"HRESULT", in_type::uint32, wpp_display::plain, out_type::hresult},
    {"IPAddr", in_type::uint32, wpp_display::plain, out_type::ipv4},
    {"IPV6Addr", in_type::binary, wpp_display::plain, out_type::ipv6, 16},
    {"MACAddr", in_type::binary, wpp_display::mac_address, out_type::standard, 6},
    {"Port", in_type::uint16, wpp_display::plain, out_type::port},
    {"Timestamp TimeStamp", in_type::filetime},
    {"TimeDelta", in_type::int64, wpp_display::duration},
    {"WaitTime", in_type::filetime, wpp_display::due_time},
    {"Sid", in_type::sid},
    {"ListByte", in_type::uint8, wpp_display::list},
    {"ListShort", in_type::uint16, wpp_display::list},
    {"ListLong", in_type::uint32, wpp_display::list},
    {"SetByte", in_type::uint8, wpp_display::set},
    {"SetShort", in_type::uint16, wpp_display::set},
    {"SetLong", in_type::uint32, wpp_display::set},
    {"Char4", in_type::hex_int32, wpp_display::four_characters},
    {"HexDump HexBytes", in_type::counted_binary, wpp_display::hex_dump},
    {"Errno", in_type::int32, wpp_display::error_number},
    {"NamedValue NamedBits", in_type::int64},
});

/// evtrace's own items for enums list "name=value".
model::value_map map_from(const std::vector<std::string>& entries, bool bits) {
  model::value_map map{.bits = bits};
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.rfind('=');
    map.entries.push_back(
        {entry.substr(0, equals), parse_number(entry.substr(equals + 1)).value_or(0)});
  }
  std::ranges::stable_sort(map.entries, {}, &model::named_value::value);
  return map;
}

}  // namespace

bool add_wpp_argument(wpp_format& format, std::string name, std::string_view item) {
  const std::string_view type = trim(item.substr(0, item.find('('))).substr(4);
  const auto* const known = std::ranges::find_if(item_types, [&](const item_type& candidate) {
    return std::ranges::any_of(split(candidate.names, " "), [&](std::string_view spelling) {
      return equal_ignoring_case(spelling, type);
    });
  });
  model::field& field = format.fields.emplace_back(model::field{std::move(name)});
  wpp_argument& argument = format.arguments.emplace_back();
  if (known == item_types.end()) return false;
  field.in = known->in;
  field.out =
      format.by_evtrace && known->in == in_type::counted_ansi_string ? out_type::utf8 : known->out;
  if (known->length != 0) field.length = {model::extent::source::fixed, known->length};
  argument.display = known->display;
  for (const std::string_view entry :
       split(item.substr(std::min(item.find('('), item.size())), "(),"))
    argument.names.emplace_back(trim(entry));
  if (type.starts_with("Named")) {
    field.map = format.maps.size();
    format.maps.push_back(map_from(argument.names, type == "NamedBits"));
  }
  return true;
}

}  // namespace evtrace::inline v1::decode
