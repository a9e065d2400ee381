#include "manifest/schema_bytes/described_statement.hpp"

#include <algorithm>
#include <evtrace/detail/statements/statement.hpp>

#include "sdk/common/provider_identity.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

using detail::conversion_kind;
using detail::log_item;
using detail::statement_role;

constexpr int first_insert = 10;

// In the order of log_item.
constexpr auto item_names = std::to_array<std::string_view>({"Long",       "ULong",
                                                             "LongLong",   "ULongLong",
                                                             "Double",     "LongDouble",
                                                             "PString",    "PU32String",
                                                             "Ptr",        "Guid",
                                                             "IPAddr",     "IPV6Addr",
                                                             "Port",       "ListByte(false,true)",
                                                             "Errno",      "HexDump",
                                                             "NamedValue", "NamedBits",
                                                             "QuadDouble", "PWString"});

constexpr std::array level_names{"NONE", "CRITICAL", "ERROR", "WARNING", "INFORMATION", "VERBOSE"};

struct statement_item {
  log_item kind;
  std::string text;
};

std::vector<statement_item> read_items(byte_reader& bytes) {
  std::vector<statement_item> items(bytes.read<std::uint8_t>());
  for (auto& [kind, text] : items) {
    kind = bytes.read<log_item>();
    if (static_cast<std::size_t>(kind) >= item_names.size()) bytes.fail();
    if (bytes.failed()) break;
    text = item_names[static_cast<std::size_t>(kind)];
    if (kind != log_item::named_value && kind != log_item::named_bits) continue;
    bytes.counted_text();
    text += '(';
    for (auto left = bytes.read<std::uint16_t>(); left > 0 && !bytes.failed(); --left) {
      const auto value = bytes.read<std::uint32_t>();
      text += fmt::format("{}={}{}", printable(bytes.counted_text()), value, left > 1 ? "," : "");
    }
    text += ')';
  }
  return items;
}

void append_literal(std::string& to, std::string_view text) {
  for (const char c : text) {
    const std::size_t which = std::string_view{"%\n\r\t"}.find(c);
    to += which == std::string_view::npos ? std::string{c}
                                          : std::string{'%', std::string_view{"%nrt"}[which]};
  }
}

std::string size_text(detail::conversion::size size) {
  return size.value == detail::conversion::star ? "*" : std::to_string(size.value);
}

/// printf's conversion as it stands between '!'s: the length now follows from the item.
std::string conversion_text(const detail::conversion& found, log_item item) {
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
  } else if (item == log_item::int64 || item == log_item::uint64) {
    text += "I64";
  }
  const bool wide_character = found.end[-1] == 'c' && length.ends_with('l');
  const bool is_text =
      found.kind == conversion_kind::text || found.kind == conversion_kind::errno_of_call;
  return text + (is_text ? 's' : wide_character ? 'C' : found.end[-1]);
}

std::string tmf_message(const std::string& format, const std::vector<statement_item>& items) {
  std::string message;
  std::size_t next_item = 0;
  for (const char* at = format.c_str();;) {
    const detail::conversion found = detail::next_conversion(at);
    append_literal(message, {at, found.begin});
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
      message +=
          fmt::format("%{}!{}!", first_insert + first, conversion_text(found, items[value].kind));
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

std::string tmf_text_of(const schema_view& statement, byte_view provider_schema) {
  require_known_version(statement);
  byte_reader site{statement.sections[0]};
  byte_reader arguments{statement.sections.back()};
  site.read<std::uint64_t>();
  const auto mask = site.read<std::uint64_t>();
  const auto line = site.read<std::uint32_t>();
  const auto level = site.read<std::uint8_t>();
  const auto role = site.read<statement_role>();
  const std::string format{as_text(site.terminated(1))};
  const std::string file = printable(as_text(site.terminated(1)));
  const std::string function = printable(as_text(site.terminated(1)));
  const std::vector<statement_item> items = read_items(arguments);
  if (site.failed() || arguments.failed() || level >= level_names.size())
    fail("a log statement's schema is damaged");

  const detail::provider_identity owner{provider_schema};
  std::string flags;
  owner.for_each_keyword([&](std::uint64_t bit, std::string_view name) {
    if ((mask & bit) != 0 && !name.empty()) flags.append(flags.empty() ? "" : "|").append(name);
  });
  std::string text = fmt::format("{} {} // SRC={} MJ= MN= PROVIDER={} EVTRACE=1\n",
                                 to_string(message_id_of(statement.header.hash)),
                                 printable(owner.name), file, to_string(owner.id));
  text += fmt::format(
      "#typev {}{} {} \"%0{}\" //   LEVEL=TRACE_LEVEL_{} FLAGS={} KEYWORDS={:#x} LINE={}",
      file.empty() ? "vlog" : to_identifier(file.substr(file.rfind('/') + 1)), line,
      statement_message_number, frame_message(role, tmf_message(format, items)), level_names[level],
      printable(flags), mask, line);
  if (role != statement_role::plain)
    text += role == statement_role::enter ? " SCOPE=enter" : " SCOPE=leave";
  text += " FUNC=" + function + "\n{\n";
  for (std::size_t i = 0; i < items.size(); ++i)
    text += fmt::format("arg{}, Item{} -- {}\n", i + 1, items[i].text, first_insert + i);
  return text + "}\n";
}

}  // namespace evtrace::inline v1::model
