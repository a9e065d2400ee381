#include "etl/pack/unpacker.hpp"

#include <zstd.h>

#include <evtrace/detail/wire/payload.hpp>
#include <evtrace/event_info.hpp>
#include <memory>

#include "etl/pack/packed_format.hpp"
#include "etl/write/put.hpp"

namespace evtrace::inline v1::etl {
namespace {

using namespace packing;

[[gnu::noinline]] std::uint64_t take_rare_number(byte_reader& from) {
  std::uint64_t word = from.read<std::uint8_t>();
  if (word == 0) return from.read<std::uint64_t>();
  const int size = std::countr_zero(word) + 1;
  for (int i = 1; i < size; ++i) word |= std::uint64_t{from.read<std::uint8_t>()} << 8 * i;
  return word >> size;
}

[[gnu::always_inline]] inline std::uint64_t take_number(byte_reader& from) {
  const auto word = byte_reader{from}.read<std::uint64_t>();
  if ((word & 0xFF) == 0) [[unlikely]] {
    // Only a copy leaves this function, so the reader itself can stay in registers.
    byte_reader copy = from;
    const std::uint64_t number = take_rare_number(copy);
    from = copy;
    return number;
  }
  const auto size = static_cast<unsigned>(std::countr_zero(word)) + 1;
  from.bytes(size);
  return word << (64 - 8 * size) >> (64 - 7 * size);
}

struct shape {
  std::array<std::byte, sizeof(event_header)> header{};
  byte_view description;
  byte_view first_payload;
  std::size_t front_size = 0;
  payload_rule rule{};
  std::uint16_t flags = 0;
  bool is_statement = false;
  bool is_start = false;
  bool states_activity = false;
};

class unpacker {
 public:
  unpacker(byte_view commands, byte_view times, byte_view payloads)
      : commands_{commands}, times_{times}, payloads_{payloads} {}

  std::size_t run(std::span<std::byte> into) {
    std::byte* to = into.data();
    for (const std::byte* const end = to + into.size(); !commands_.at_end();) {
      const unsigned command = commands_.read<std::uint8_t>();
      if (command >= near_thread) {
        obey(command);
        continue;
      }
      const std::size_t size = put_record(command, to, static_cast<std::size_t>(end - to));
      if (size == 0) break;
      to += size;
    }
    return static_cast<std::size_t>(to - into.data());
  }

 private:
  /// Returns the record's padded size, or 0 if it is not whole or has no room.
  [[gnu::always_inline]] std::size_t put_record(unsigned command, std::byte* to, std::size_t room) {
    const std::uint64_t number = command >= far_shape ? take_number(commands_) : command / 8;
    if (number >= shapes_.size()) [[unlikely]]
      return 0;
    const shape& form = shapes_[number];
    const unsigned code = command % 8;
    const bool has_related = code != same_activity && take_activity(code, form.is_start);
    ticks_ += take_number(times_);
    const byte_view payload =
        form.rule == payload_rule::same_bytes
            ? form.first_payload
            : payloads_.bytes(form.rule == payload_rule::any ? take_number(commands_)
                                                             : form.first_payload.size());
    const std::size_t size =
        form.front_size + payload.size() + (has_related ? related_item.size : 0U);
    if (size > largest_record || align8(size) > room || commands_.failed() || times_.failed() ||
        payloads_.failed() || (form.is_statement && code != same_activity)) [[unlikely]]
      return 0;

    put(to + align8(size) - 8, std::uint64_t{0});
    std::byte* body = to;
    if (form.is_statement) {
      body = put(to, byte_view{form.header}.first(offsetof(statement_header, ticks)), ticks_,
                 thread_.ids);
    } else {
      body = put(to, form.header);
      put(to + offsetof(event_header, thread_id), thread_.ids, ticks_);
      if (!form.states_activity) put(to + offsetof(event_header, activity), thread_.activity);
    }
    put(to, static_cast<std::uint16_t>(size));
    if (has_related) {
      item_header item = related_item;
      item.more = form.flags & event_header::has_items;
      body = put(body, item, related_);
      put(to + offsetof(event_header, flags),
          static_cast<std::uint16_t>(form.flags | event_header::has_items));
    }
    if (form.states_activity) body = put(body, thread_.activity);
    if (!form.description.empty()) body = detail::copy(body, event_data{form.description});
    detail::copy(body, event_data{payload});
    return align8(size);
  }

  /// Returns whether it has a related one.
  [[gnu::always_inline]] bool take_activity(unsigned code, bool is_start) {
    const bool has_related = code == next_child || code == next_child_of || code == any_child;
    if (has_related) related_ = code == next_child ? thread_.activity : take_reference({});
    activity_id id{};
    if (code == next_root) {
      id = thread_.root(thread_.newest + 1);
    } else if (code == next_child || code == next_child_of) {
      id = thread_history::child(related_, thread_.newest + 1);
    } else if (code == any_activity || code == any_child) {
      id = take_reference(has_related ? related_ : activity_id{});
    } else if (code != no_activity) {
      commands_.fail();
    }
    recent_.at(id[1]) = id;
    thread_.enter(id, is_start, code == any_activity);
    return has_related;
  }

  activity_id take_reference(const activity_id& related) {
    const std::uint64_t reference = take_number(commands_);
    const std::uint64_t number =
        thread_.newest + ((reference & 4) != 0 ? ~(reference >> 3) : reference >> 3);
    const std::uint64_t kind = reference & 3;
    const activity_id id = kind == recent_id  ? recent_.at(number)
                           : kind == root_id  ? thread_.root(number)
                           : kind == child_id ? thread_history::child(related, number)
                                              : commands_.read<activity_id>();
    return recent_.at(id[1]) = id;
  }

  void obey(unsigned command) {
    if (command == new_shape) return add_shape();
    if (command == loosen_shape) {
      const std::uint64_t number = take_number(commands_);
      if (number >= shapes_.size()) return commands_.fail();
      payload_rule& rule = shapes_[number].rule;
      rule = rule == payload_rule::same_bytes ? payload_rule::same_size : payload_rule::any;
      return;
    }
    threads_[thread_number_] = thread_;
    if (command == new_thread)
      threads_.push_back({.ids = commands_.read<std::uint64_t>(), .seed = thread_.seed});
    const std::uint64_t number = command == new_thread   ? threads_.size() - 1
                                 : command == far_thread ? take_number(commands_)
                                                         : command - near_thread;
    if (number >= threads_.size()) return commands_.fail();
    thread_ = threads_[thread_number_ = number];
  }

  [[gnu::noinline]] void add_shape() {
    shape& added = shapes_.emplace_back();
    const auto fill = [&](std::size_t from, std::size_t to) {
      put(&added.header[from], commands_.bytes(to - from));
    };
    fill(shape_start, sizeof(message_header));
    added.is_statement = byte_reader{added.header}.read<message_header>().marker == message_marker;
    if (added.is_statement) {
      fill(sizeof(message_header), offsetof(statement_header, ticks));
    } else {
      fill(offsetof(event_header, provider), offsetof(event_header, activity));
      const auto header = byte_reader{added.header}.read<event_header>();
      added.description = commands_.bytes(take_number(commands_));
      added.flags = header.flags;
      added.is_start = header.descriptor.opcode == opcode::start;
    }
    const std::uint64_t first = take_number(commands_);
    added.first_payload = payloads_.bytes(first / 2);
    added.states_activity = first % 2 != 0;
    added.front_size = (added.is_statement ? sizeof(statement_header) : sizeof(event_header)) +
                       added.description.size() + (added.states_activity ? sizeof(guid) : 0);
  }

  byte_reader commands_;
  byte_reader times_;
  byte_reader payloads_;
  std::uint64_t ticks_ = 0;
  thread_history thread_;  ///< Its place among the others is stale.
  std::size_t thread_number_ = 0;
  activity_id related_{};
  std::vector<thread_history> threads_{1};
  std::vector<shape> shapes_;
  recent_activities recent_;
};

std::size_t unpack_streams(byte_view content, std::span<std::byte> into, bool is_whole) {
  byte_reader rest{content};
  const auto header = rest.read<content_header>();
  if (is_whole && header.checksum != checksum_of(header, rest.rest())) return 0;
  const byte_view commands = rest.bytes(header.commands_size);
  const byte_view times = rest.bytes(std::min<std::size_t>(header.times_size, rest.rest().size()));
  return unpacker{commands, times, rest.rest()}.run(into);
}

}  // namespace

std::size_t unpack(byte_view content, std::span<std::byte> into, bool is_whole) {
  if (byte_reader{content}.read<std::uint32_t>() != ZSTD_MAGICNUMBER)
    return unpack_streams(content, into, is_whole);
  // A buffer is packed only if that makes it smaller.
  const std::size_t size = std::min<std::uint64_t>(
      ZSTD_getFrameContentSize(content.data(), content.size()), into.size());
  std::vector<std::byte> streams(size);
  if (ZSTD_decompress(streams.data(), size, content.data(), content.size()) != size) return 0;
  return unpack_streams(streams, into, true);
}

}  // namespace evtrace::inline v1::etl
