#include "payload_reader.hpp"

#include "vocabulary.hpp"

namespace evtrace::inline v1::decode {
namespace {

using source = model::extent::source;

class payload_reader {
 public:
  explicit payload_reader(decoded_event& event)
      : event_{event},
        values_{event.values},
        bytes_{event.record->payload},
        // Elements can be empty, so a count alone could otherwise ask for any number of values.
        most_values_{1024 + 16 * event.record->payload.size()} {}

  void read_all() {
    const std::vector<model::field>& fields = event_.schema->fields;
    for (const model::field& next : fields) {
      const byte_view before = bytes_.rest();
      const std::size_t at = values_.size();
      may_be_absent_ = &next == &fields.back() && !next.count && next.in != in_type::structure;
      read_field(next, 0);
      if (bytes_.failed()) [[unlikely]] {
        values_.resize(at);
        event_.unfit = &next;
        event_.undecoded = before;
        return;
      }
      event_.top_level.push_back(static_cast<std::uint32_t>(at));
    }
    event_.undecoded = bytes_.rest();
  }

 private:
  /// `first_sibling` is where the values of the enclosing struct, or of the template, begin.
  std::uint64_t size_given_by(const model::extent& size, std::size_t first_sibling) {
    if (size.from == source::fixed) return size.index;
    if (size.from == source::prefix) return bytes_.read<std::uint16_t>();
    if (size.from == source::outer || first_sibling == 0) return event_.field(size.index).bits();
    const field_value* holder = &values_[first_sibling];
    for (std::size_t i = 0; i < size.index; ++i) holder = holder->next_sibling();
    return holder->bits();
  }

  void read_field(const model::field& field, std::size_t first_sibling) {
    if (!field.count) [[likely]] {
      read_element(field, first_sibling);
      return;
    }
    const std::size_t at = open(field, field_value::shape::array);
    for (std::uint64_t left = size_given_by(field.count, first_sibling);
         left > 0 && !bytes_.failed(); --left) {
      read_element(field, first_sibling);
    }
    close(at);
  }

  void read_element(const model::field& field, std::size_t first_sibling) {
    if (values_.size() >= most_values_) [[unlikely]]
      bytes_.fail();
    if (field.in != in_type::structure) [[likely]] {
      const byte_view bytes = take_scalar(field, first_sibling);
      values_.push_back({&field, bytes});
      return;
    }
    const std::size_t at = open(field, field_value::shape::structure);
    for (const model::field& member : field.members) {
      if (!bytes_.failed()) read_field(member, at + 1);
    }
    close(at);
  }

  std::size_t open(const model::field& field, field_value::shape form) {
    values_.push_back({.field = &field, .form = form});
    return values_.size() - 1;
  }

  void close(std::size_t at) {
    values_[at].descendants = static_cast<std::uint32_t>(values_.size() - at - 1);
  }

  byte_view take_sized(const model::field& field, std::size_t first_sibling, std::size_t unit) {
    return bytes_.bytes(
        std::min<std::uint64_t>(size_given_by(field.length, first_sibling), UINT32_MAX) * unit);
  }

  byte_view take_string(const model::field& field, std::size_t first_sibling, std::size_t unit) {
    if (!field.length) {
      if (bytes_.at_end() && !may_be_absent_) bytes_.fail();
      return bytes_.terminated(unit);
    }
    const byte_view span = take_sized(field, first_sibling, unit);
    // A fixed length is a buffer that the text need not fill. A given one may count a terminator.
    if (field.length.from == source::fixed) return byte_reader{span}.terminated(unit);
    const bool terminated =
        !span.empty() && (span.back() | span[span.size() - unit]) == std::byte{};
    return span.first(span.size() - (terminated ? unit : 0));
  }

  byte_view take_sid() {
    byte_reader head{bytes_.rest()};
    head.read<std::uint8_t>();
    return bytes_.bytes(8 + std::size_t{4} * head.read<std::uint8_t>());
  }

  byte_view take_scalar(const model::field& field, std::size_t first_sibling) {
    switch (field.in) {
      case in_type::unicode_string: return take_string(field, first_sibling, 2);
      case in_type::ansi_string: return take_string(field, first_sibling, 1);
      case in_type::counted_unicode_string:
      case in_type::counted_ansi_string:
      case in_type::counted_binary: return bytes_.counted_bytes();
      case in_type::pointer: return bytes_.bytes(event_.record->pointer_size);
      case in_type::sid:
        return field.length.in_field() ? take_sized(field, first_sibling, 1) : take_sid();
      case in_type::binary:
        if (field.length) return take_sized(field, first_sibling, 1);
        return bytes_.bytes(field.out == out_type::ipv6 ? 16 : bytes_.rest().size());
      case in_type::token_sid:
        if (byte_reader{bytes_.rest()}.read<std::uint32_t>() == 0) return bytes_.bytes(4).first(0);
        bytes_.bytes(std::size_t{2} * event_.record->pointer_size);
        return take_sid();
      default:
        const std::size_t size = model::fixed_size(field.in);
        if (size == 0) bytes_.fail();
        return bytes_.bytes(size);
    }
  }

  decoded_event& event_;
  std::vector<field_value>& values_;
  byte_reader bytes_;
  std::size_t most_values_;
  bool may_be_absent_ = false;
};

}  // namespace

void read_payload(decoded_event& event) {
  event.values.clear();
  event.top_level.clear();
  event.unfit = nullptr;
  payload_reader{event}.read_all();
}

}  // namespace evtrace::inline v1::decode
