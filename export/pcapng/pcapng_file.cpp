#include "export/pcapng/pcapng_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace evtrace::inline v1::exports {
namespace {

enum pcapng_block : std::uint32_t {
  section_header = 0x0A0D0D0A,
  interface_description = 1,
  enhanced_packet = 6
};

// A code from 2 on has its meaning in one kind of block.
enum pcapng_option : std::uint16_t {
  opt_comment = 1,
  shb_userappl = 4,
  if_name = 2,
  if_description = 3,
  if_tsresol = 9,
  epb_flags = 2,
  epb_packetid = 5
};

}  // namespace

template <class... Numbers>
void pcapng_file::put(Numbers... numbers) {
  ((blocks_ += as_text(object_bytes(numbers))), ...);
}

void pcapng_file::put_padded(byte_view bytes) {
  blocks_.append(as_text(bytes)).append(-bytes.size() % 4, '\0');
}

void pcapng_file::put_option(std::uint16_t code, byte_view value) {
  put(code, static_cast<std::uint16_t>(value.size()));
  put_padded(value);
}

void pcapng_file::put_text_option(std::uint16_t code, std::string_view text) {
  constexpr std::size_t longest = 4096;
  if (!text.empty()) put_option(code, bytes_of(printable(text.substr(0, longest))));
}

void pcapng_file::begin_block(std::uint32_t type) {
  block_start_ = blocks_.size();
  put(type, std::uint32_t{0});
}

void pcapng_file::end_block() {
  put_option(0, {});
  const auto size = static_cast<std::uint32_t>(blocks_.size() - block_start_ + 4);
  put(size);
  std::memcpy(&blocks_[block_start_ + 4], &size, sizeof size);
  if (blocks_.size() > 1 << 16) flush();
}

pcapng_file::pcapng_file(const output::output_file& output) : output_{output} {
  constexpr std::uint32_t byte_order_mark = 0x1A2B3C4D;
  constexpr std::int64_t unknown_length = -1;
  begin_block(section_header);
  put(byte_order_mark, std::uint16_t{1}, std::uint16_t{0}, unknown_length);
  put_text_option(shb_userappl, "evtrace");
  end_block();
}

std::uint32_t pcapng_file::add_interface(link_type link, std::string_view name,
                                         std::string_view description) {
  constexpr std::uint32_t no_snap_length = 0;
  constexpr std::array nanoseconds{std::byte{9}};
  begin_block(interface_description);
  put(link, std::uint16_t{0}, no_snap_length);
  put_text_option(if_name, name);
  put_text_option(if_description, description);
  put_option(if_tsresol, nanoseconds);
  end_block();
  return interfaces_++;
}

void pcapng_file::add_packet(std::uint32_t interface, const captured_packet& packet) {
  const auto time = static_cast<std::uint64_t>(std::max<std::int64_t>(packet.time, 0));
  begin_block(enhanced_packet);
  put(interface, static_cast<std::uint32_t>(time >> 32), static_cast<std::uint32_t>(time),
      static_cast<std::uint32_t>(packet.bytes.size()),
      static_cast<std::uint32_t>(std::max(packet.original_size, packet.bytes.size())));
  put_padded(packet.bytes);
  put_option(epb_flags, object_bytes(packet.direction));
  if (packet.id) put_option(epb_packetid, std::as_bytes(std::span{&*packet.id, 1}));
  put_text_option(opt_comment, packet.comment);
  end_block();
}

void pcapng_file::flush() { output_.write(std::exchange(blocks_, {})); }

}  // namespace evtrace::inline v1::exports
