#include "manifest/model/payload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/model/vocabulary.hpp"

namespace evtrace::inline v1::model {
namespace {

using presence = field_value::presence;

class payload_reader {
 public:
  payload_reader(payload_values& result, byte_view payload, std::size_t pointer_size)
      : result_{result},
        pointer_size_{pointer_size},
        values_{result.values},
        members_{result.open_members},
        bytes_{payload},
        // Elements can be empty, so a count alone could otherwise ask for any number of values.
        most_values_{1024 + 16 * payload.size()} {}

  void read_all(std::span<const field> fields) {
    for (const field& next : fields) {
      const byte_view before = bytes_.rest();
      const std::size_t at = values_.size();
      may_be_absent_ = &next == &fields.back() && !next.count && next.in != in_type::structure;
      read_field(next, 0);
      if (bytes_.failed()) [[unlikely]] {
        values_.resize(at);
        result_.unfit = &next;
        result_.undecoded = before;
        return;
      }
      result_.top_level.push_back(static_cast<std::uint32_t>(at));
    }
    result_.undecoded = bytes_.rest();
  }

 private:
  /// `first_sibling` is 0 in the template, and in a struct 1 + where its members are in `members_`.
  std::uint64_t size_given_by(const extent& size, std::size_t first_sibling) {
    if (size.from == extent::source::fixed) return size.index;
    if (size.from == extent::source::prefix) return bytes_.read<std::uint16_t>();
    if (size.from == extent::source::rest) return bytes_.rest().size() / pointer_size_;
    return sibling(size.index, size.from == extent::source::outer ? 0 : first_sibling)
        .unsigned_bits();
  }

  [[nodiscard]] const field_value& sibling(std::size_t index, std::size_t first_sibling) const {
    return first_sibling == 0 ? result_.field(index) : values_[members_[first_sibling - 1 + index]];
  }

  /// Where none is chosen, the first is absent. A selector may itself be an alternative.
  [[nodiscard]] presence presence_of(const field_notes& notes, std::size_t first_sibling) const {
    if (notes.alternative == 0) return presence::shown;
    const field_value& selector = sibling(notes.selector, first_sibling);
    if (selector.as_alternative == presence::left_out) return presence::left_out;
    if (selector.unsigned_bits() == notes.alternative) return selector.as_alternative;
    return selector.unsigned_bits() == 0 && notes.alternative == 1 ? presence::absent
                                                                   : presence::left_out;
  }

  [[gnu::always_inline]] void read_field(const field& item, std::size_t first_sibling) {
    const std::size_t at = values_.size();
    read_elements(item, first_sibling);
    if ((item.notes.hidden || item.notes.alternative != 0) && !bytes_.failed()) [[unlikely]] {
      field_value& value = values_[at];
      value.as_alternative = presence_of(item.notes, first_sibling);
      value.state = item.notes.hidden ? presence::left_out : value.as_alternative;
    }
  }

  [[gnu::always_inline]] void read_elements(const field& item, std::size_t first_sibling) {
    if (!item.count) [[likely]] {
      read_element(item, first_sibling);
      return;
    }
    const std::size_t at = open(item, field_value::shape::array);
    for (std::uint64_t left = size_given_by(item.count, first_sibling);
         left > 0 && !bytes_.failed(); --left) {
      read_element(item, first_sibling);
    }
    close(at);
  }

  [[gnu::always_inline]] void read_element(const field& item, std::size_t first_sibling) {
    if (values_.size() >= most_values_) [[unlikely]]
      bytes_.fail();
    if (item.in == in_type::structure) [[unlikely]] {
      read_struct(item);
      return;
    }
    const byte_view bytes = take_scalar(item, first_sibling);
    field_value& value = values_.emplace_back();
    value.field = &item;
    value.bytes = bytes;
  }

  [[gnu::noinline]] void read_struct(const field& item) {
    const std::size_t at = open(item, field_value::shape::structure);
    const std::size_t first = members_.size();
    for (const field& member : item.members) {
      if (bytes_.failed()) break;
      members_.push_back(static_cast<std::uint32_t>(values_.size()));
      read_field(member, first + 1);
    }
    members_.resize(first);
    close(at);
    // Its first member is the selector.
    if (item.notes.unwraps && at + 1 < values_.size() && values_[at + 1].unsigned_bits() == 0)
      values_[at].state = presence::absent;
  }

  std::size_t open(const field& item, field_value::shape form) {
    values_.push_back({.field = &item, .form = form});
    return values_.size() - 1;
  }

  void close(std::size_t at) {
    values_[at].descendants = static_cast<std::uint32_t>(values_.size() - at - 1);
  }

  byte_view take_sized(const field& item, std::size_t first_sibling, std::size_t unit) {
    return bytes_.bytes(
        std::min<std::uint64_t>(size_given_by(item.length, first_sibling), UINT32_MAX) * unit);
  }

  byte_view take_string(const field& item, std::size_t first_sibling, std::size_t unit) {
    if (!item.length) {
      if (bytes_.at_end() && !may_be_absent_) bytes_.fail();
      return bytes_.terminated(unit);
    }
    const byte_view span = take_sized(item, first_sibling, unit);
    // A fixed length is a buffer that the text need not fill. A given one may count a terminator.
    if (item.length.from == extent::source::fixed) return byte_reader{span}.terminated(unit);
    const bool terminated =
        !span.empty() && (span.back() | span[span.size() - unit]) == std::byte{};
    return span.first(span.size() - (terminated ? unit : 0));
  }

  byte_view take_sid() {
    byte_reader head{bytes_.rest()};
    head.read<std::uint8_t>();
    return bytes_.bytes(8 + std::size_t{4} * head.read<std::uint8_t>());
  }

  /// A TOKEN_USER, then its SID. A null one is zeros alone, of which Windows' versions write 4
  /// bytes or a pointer's.
  byte_view take_token_sid() {
    const std::size_t token_size = 2 * pointer_size_;
    const auto is_at_zeros = [&] {
      return bytes_.rest().size() >= 4 && byte_reader{bytes_.rest()}.read<std::uint32_t>() == 0;
    };
    byte_reader after{bytes_.rest()};
    after.bytes(token_size);
    // Revision 1, a count, and the zeros that every authority begins with.
    if (!is_at_zeros() || (after.read<std::uint32_t>() & 0xFFFFF0FF) == 1) {
      bytes_.bytes(token_size);
      return take_sid();
    }
    for (std::size_t size = 0; size < token_size && is_at_zeros(); size += 4) bytes_.bytes(4);
    return bytes_.bytes(0);
  }

  byte_view take_scalar(const field& item, std::size_t first_sibling) {
    switch (item.in) {
      case in_type::unicode_string: return take_string(item, first_sibling, 2);
      case in_type::ansi_string: return take_string(item, first_sibling, 1);
      case in_type::counted_unicode_string:
      case in_type::counted_ansi_string:
      case in_type::counted_binary: return bytes_.counted_bytes();
      case in_type::pointer: return bytes_.bytes(pointer_size_);
      case in_type::sid: return item.length ? take_sized(item, first_sibling, 1) : take_sid();
      case in_type::binary:
        if (item.length) return take_sized(item, first_sibling, 1);
        return bytes_.bytes(item.out == out_type::ipv6 ? 16 : bytes_.rest().size());
      case in_type::token_sid: return take_token_sid();
      default:
        const std::size_t size = fixed_size(item.in);
        if (size == 0) bytes_.fail();
        return bytes_.bytes(size);
    }
  }

  payload_values& result_;
  std::size_t pointer_size_;
  std::vector<field_value>& values_;
  std::vector<std::uint32_t>& members_;
  byte_reader bytes_;
  std::size_t most_values_;
  bool may_be_absent_ = false;
};

}  // namespace

void payload_values::read(std::span<const model::field> fields, byte_view payload,
                          std::size_t pointer_size) {
  values.clear();
  top_level.clear();
  unfit = nullptr;
  payload_reader{*this, payload, pointer_size}.read_all(fields);
}

void append_mapped(std::string& to, const value_map& map, const field_value& value) {
  std::uint64_t bits = value.unsigned_bits();
  const auto number = static_cast<std::int64_t>(value.bits());
  const bool negative = is_signed(*value.field) && number < 0;
  // A map holds 32 bits, and a log statement stores its enum in 64.
  if (negative && number >= INT32_MIN && !map.bits) bits &= UINT32_MAX;
  const auto exact = std::ranges::lower_bound(map.entries, bits, {}, &named_value::value);
  if (exact != map.entries.end() && exact->value == bits && !exact->text().empty()) {
    to += exact->text();
  } else if (!map.bits || bits == 0) {
    to += negative ? std::to_string(number) : std::to_string(bits);
  } else {
    for (const named_value& entry : map.entries) {
      if (entry.value == 0 || (bits & entry.value) != entry.value || entry.text().empty()) continue;
      bits &= ~entry.value;
      to.append(entry.text()).append(bits != 0 ? "|" : "");
    }
    if (bits != 0) to += fmt::format("0x{:X}", bits);
  }
}

}  // namespace evtrace::inline v1::model
