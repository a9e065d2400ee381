#include <evtrace/decoder.hpp>

#include "base/model/vocabulary.hpp"
#include "decoder/text/value_text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1 {

std::string_view event_field::name() const { return value_->field->label(); }

event_field::kind event_field::type() const {
  using model::in_type;
  const model::field& field = *value_->field;
  if (decode::is_absent(*value_)) return kind::absent;
  if (value_->form != model::field_value::shape::scalar)
    return value_->form == model::field_value::shape::array ? kind::array : kind::structure;
  const decode::value_kind shown = decode::kind_of(field);
  if (shown == decode::value_kind::boolean) return kind::boolean;
  if (model::is_integer(field.in) || field.in == in_type::pointer) return kind::integer;
  if (shown == decode::value_kind::real) return kind::real;
  if (field.in == in_type::guid) return kind::guid;
  if (field.in == in_type::filetime || field.in == in_type::systemtime) return kind::time;
  return field.in == in_type::binary || field.in == in_type::counted_binary ? kind::bytes
                                                                            : kind::text;
}

std::vector<event_field> event_field::children() const {
  std::vector<event_field> all;
  if (type() != kind::absent)
    value_->for_each_shown_child(
        [&](const model::field_value& child) { all.push_back({child, *event_}); });
  return all;
}

event_field event_field::operator[](std::string_view member) const {
  for (const event_field& child : children()) {
    if (type() == kind::structure && child.name() == member) return child;
  }
  fail("the field '{}' of {} has no member '{}'", name(), event_->name_label(), member);
}

void event_field::refuse(std::string_view wanted) const {
  fail("the field '{}' of {} is {}, which is not {}", name(), event_->name_label(),
       printable(as<std::string>().substr(0, 60)), wanted);
}

std::uint64_t event_field::bits() const {
  if (type() != kind::integer && type() != kind::boolean) refuse("an integer");
  const bool is_port = value_->field->out == model::out_type::port && value_->bytes.size() == 2;
  return is_port ? __builtin_bswap16(static_cast<std::uint16_t>(value_->bits())) : value_->bits();
}

std::uint64_t event_field::integer_within(std::int64_t least, std::uint64_t most) const {
  // An enum's field is unsigned in its manifest, and may be read as that too.
  const bool as_stored = value_->field->has_sign && least == 0 && type() == kind::integer;
  const std::uint64_t number = as_stored ? value_->unsigned_bits() : bits();
  const bool negative = model::is_signed(*value_->field) && static_cast<std::int64_t>(number) < 0;
  if (negative ? static_cast<std::int64_t>(number) < least : number > most)
    refuse(fmt::format("from {} to {}", least, most));
  return number;
}

double event_field::real() const {
  if (type() == kind::real) return decode::number_of(*value_);
  return model::is_signed(*value_->field) ? static_cast<double>(static_cast<std::int64_t>(bits()))
                                          : static_cast<double>(bits());
}

void event_field::get(std::string& text) const {
  thread_local decode::value_formatter formatter;
  text = type() == kind::absent ? "null" : formatter.text(*value_, *event_->schema);
}

void event_field::get(guid& id) const {
  if (type() != kind::guid) refuse("a GUID");
  id = byte_reader{value_->bytes}.read<guid>();
}

void event_field::get(std::chrono::system_clock::time_point& time) const {
  using namespace std::chrono;
  if (type() != kind::time) refuse("a time");
  auto filetime = static_cast<std::int64_t>(std::min<std::uint64_t>(value_->bits(), INT64_MAX));
  if (value_->field->in == model::in_type::systemtime) {
    const auto [y, m, weekday_number, d, h, min, s, ms] =
        byte_reader{value_->bytes}.read<std::array<std::uint16_t, 8>>();
    const year_month_day date{year{y}, month{m}, day{d}};
    if (!date.ok() || y < 1601 || y > 9999) refuse("a date");
    filetime = (sys_days{date} + hours{h} + minutes{min} + seconds{s} + milliseconds{ms})
                       .time_since_epoch()
                       .count() *
                   10'000 +
               detail::unix_epoch_filetime;
  }
  const std::int64_t since_1970 = decode::unix_nanoseconds({filetime});
  if (since_1970 / 100 != filetime - detail::unix_epoch_filetime)
    refuse("a time from 1678 to 2261");
  time = system_clock::time_point{floor<system_clock::duration>(nanoseconds{since_1970})};
}

void event_field::get(std::span<const std::byte>& bytes) const {
  if (value_->form != model::field_value::shape::scalar || type() == kind::absent) refuse("bytes");
  bytes = value_->bytes;
}

}  // namespace evtrace::inline v1
