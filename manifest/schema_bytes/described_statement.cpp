#include "manifest/schema_bytes/described_statement.hpp"

#include <algorithm>
#include <evtrace/detail/statements/arguments.hpp>
#include <evtrace/detail/statements/place.hpp>

#include "base/model/levels.hpp"
#include "base/model/vocabulary.hpp"
#include "manifest/schema_bytes/braced_statement.hpp"
#include "manifest/tmf/item_types.hpp"
#include "manifest/tmf/tmf_text.hpp"
#include "sdk/common/provider_identity.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

using detail::conversion_kind;
using detail::log_item;
using detail::statement_role;

// In the order of log_item.
constexpr std::array stored_items{
    item_named("Long"),       item_named("ULong"),      item_named("LongLong"),
    item_named("ULongLong"),  item_named("Double"),     item_named("LongDouble"),
    item_named("PString"),    item_named("PU32String"), item_named("Ptr"),
    item_named("Guid"),       item_named("IPAddr"),     item_named("IPV6Addr"),
    item_named("Port"),       item_named("ListByte"),   item_named("Errno"),
    item_named("HexDump"),    item_named("NamedValue"), item_named("NamedBits"),
    item_named("QuadDouble"), item_named("PWString")};

void read_arguments(byte_reader& bytes, provider& owner) {
  for (std::size_t number = 1, count = bytes.read<std::uint8_t>(); number <= count; ++number) {
    const auto item = bytes.read<std::uint8_t>();
    if (item >= stored_items.size()) bytes.fail();
    if (bytes.failed()) return;
    std::vector<std::string> names;
    if (log_item{item} == log_item::boolean) names = {"false", "true"};
    if (stored_items[item].map != detail::map_kind::none) {
      bytes.counted_text();
      for (auto left = bytes.read<std::uint16_t>(); left > 0 && !bytes.failed(); --left) {
        const auto value = bytes.read<std::uint32_t>();
        names.push_back(fmt::format("{}={}", printable(bytes.counted_text()), value));
      }
    }
    add_argument(owner, fmt::format("arg{}", number), stored_items[item], std::move(names));
  }
}

std::string size_text(detail::conversion::size size) {
  return size.value == detail::conversion::star ? "*" : std::to_string(size.value);
}

/// printf's conversion as it stands between '!'s: the length now follows from the item.
std::string conversion_text(const detail::conversion& found, const field& argument) {
  if (found.is_named()) return "s";
  std::string text{found.flags, found.flags_end};
  std::erase(text, 'I');  // The locale's digits, and the reader has none.
  if (found.width.value != detail::conversion::absent) text += size_text(found.width);
  if (found.precision.value != detail::conversion::absent) text += "." + size_text(found.precision);
  const std::string_view length{found.length, found.end - 1};
  if (length == "hh" || length == "w8" || length == "wf8") {
    text += "hh";
  } else if (length == "h" || length == "w16") {
    text += "h";
  } else if (argument.display == argument_display::number && fixed_size(argument.in) == 8) {
    text += "I64";
  }
  const bool wide_character = found.end[-1] == 'c' && length.ends_with('l');
  const bool is_text =
      found.kind == conversion_kind::text || found.kind == conversion_kind::errno_of_call;
  return text + (is_text ? 's' : wide_character ? 'C' : found.end[-1]);
}

std::string tmf_message(const std::string& format, const std::vector<field>& items) {
  std::string message;
  std::size_t next_item = 0;
  for (const char* at = format.c_str();;) {
    const detail::conversion found = detail::next_conversion(at);
    append_tmf_literal(message, {at, found.begin});
    at = found.end;
    if (found.kind == conversion_kind::end) return message;
    if (found.kind == conversion_kind::percent) {
      message += "%%";
    } else if (found.kind == conversion_kind::place) {
      std::transform(found.begin, found.end, std::back_inserter(message), detail::to_upper);
    } else {
      const bool is_last = found.kind == conversion_kind::errno_of_call && !found.has_star();
      const std::size_t first = is_last ? items.size() - 1 : next_item;
      const std::size_t value = first + (found.width.value == detail::conversion::star ? 1 : 0) +
                                (found.precision.value == detail::conversion::star ? 1 : 0);
      if (first >= items.size() || value >= items.size() || found.kind == conversion_kind::unknown)
        fail("a log statement's schema is damaged");
      if (!is_last) next_item = value + 1;
      message += fmt::format("%{}!{}!", statement::first_argument + first,
                             conversion_text(found, items[value]));
    }
  }
}

std::string frame_message(statement_role role, const std::string& message) {
  switch (role) {
    case statement_role::enter:
      return message.empty() ? "-> %!FUNC!" : "-> %!FUNC!(" + message + ")";
    case statement_role::leave: return "<- %!FUNC!";
    case statement_role::leave_with_result: return "<- %!FUNC! = " + message;
    case statement_role::leave_by_exception: return "<- %!FUNC! by exception";
    default: return message;
  }
}

}  // namespace

guid message_id_of(std::uint64_t statement_hash) {
  return std::bit_cast<guid>(std::array{statement_hash, detail::combine_hash(statement_hash, 1)});
}

std::uint64_t provider_hash_of(const schema_view& statement) {
  return byte_reader{statement.sections[0]}.read<std::uint64_t>();
}

provider statement_of(const schema_view& schema, byte_view provider_schema) {
  require_known_version(schema);
  byte_reader site{schema.sections[0]};
  site.read<std::uint64_t>();
  const auto keywords = site.read<std::uint64_t>();
  statement source{.message_id = message_id_of(schema.header.hash), .by_evtrace = true};
  source.line = site.read<std::uint32_t>();
  const auto level = site.read<std::uint8_t>();
  const auto role = site.read<statement_role>();
  const std::string format{as_text(site.terminated(1))};
  source.file = printable(as_text(site.terminated(1)));
  source.function = printable(as_text(site.terminated(1)));
  if (site.failed() || level >= standard_levels.size()) fail("a log statement's schema is damaged");

  const std::string file_name = source.file.substr(source.file.rfind('/') + 1);
  source.file_line =
      fmt::format("{}{}", source.file.empty() ? "vlog" : to_identifier(file_name), source.line);
  source.level_name = standard_levels[level].wpp;
  if (role != statement_role::plain)
    source.scope = role == statement_role::enter ? scope_edge::enter : scope_edge::leave;
  const detail::provider_identity identity{provider_schema};
  identity.for_each_keyword([&](std::uint64_t bit, std::string_view name) {
    if ((keywords & bit) != 0 && !name.empty())
      source.flags_name.append(source.flags_name.empty() ? "" : "|").append(printable(name));
  });

  provider owner{
      .name = printable(identity.name),
      .id = identity.id,
      .templates = {event_template{}},
      .events = {event{
          .descriptor = {.id = statement_message_number, .level = level, .keywords = keywords},
          .layout = 0,
          .statement = std::move(source)}}};
  byte_reader arguments{schema.sections.back()};
  if (byte_reader rest = arguments;
      rest.read<std::uint8_t>() == 1 && rest.read<log_item>() == log_item::described) {
    state_in_wpp_terms(owner, format, rest.rest());
    return owner;
  }
  read_arguments(arguments, owner);
  if (arguments.failed()) fail("a log statement's schema is damaged");
  owner.events[0].message =
      "%0" + frame_message(role, tmf_message(format, owner.templates[0].fields));
  return owner;
}

}  // namespace evtrace::inline v1::model
