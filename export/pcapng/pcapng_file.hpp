#pragma once

#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

enum class link_type : std::uint16_t { ethernet = 1, raw_ip = 101, wifi = 105, unknown = 147 };
enum class packet_direction : std::uint32_t { unknown, inbound, outbound };

struct captured_packet {
  std::int64_t time = 0;  ///< In nanoseconds since 1970.
  byte_view bytes{};
  std::size_t original_size = 0;
  packet_direction direction = packet_direction::unknown;
  std::optional<std::uint64_t> id{};  ///< The same wherever the packet was seen.
  std::string comment{};
};

/// One section, in this machine's byte order.
class pcapng_file {
 public:
  explicit pcapng_file(const output::output_file& output);

  /// Returns its number.
  std::uint32_t add_interface(link_type link, std::string_view name, std::string_view description);
  void add_packet(std::uint32_t interface, const captured_packet& packet);
  void flush();

 private:
  template <class... Numbers>
  void put(Numbers... numbers);
  void put_padded(byte_view bytes);
  void put_option(std::uint16_t code, byte_view value);
  void put_text_option(std::uint16_t code, std::string_view text);
  void begin_block(std::uint32_t type);
  void end_block();

  const output::output_file& output_;
  std::string blocks_;
  std::size_t block_start_ = 0;
  std::uint32_t interfaces_ = 0;
};

}  // namespace evtrace::inline v1::exports
