#include "decoder/text/windows_values.hpp"

#include <arpa/inet.h>

namespace evtrace::inline v1::decode {

void append_binary(text_buffer& out, byte_view bytes) {
  if (!bytes.empty()) (out << "0x").hex_bytes(bytes);
}

void append_ip_address(text_buffer& out, byte_view bytes) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (bytes.size() == 4 || bytes.size() == 16) {
    out << ::inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), text.data(),
                       text.size());
  } else {
    append_binary(out, bytes);
  }
}

void append_socket_address(text_buffer& out, byte_view bytes) {
  constexpr std::uint16_t windows_inet6 = 23;
  byte_reader reader{bytes};
  const auto family = reader.read<std::uint16_t>();
  const std::uint16_t port = ntohs(reader.read<std::uint16_t>());
  if (family == AF_INET && bytes.size() >= 8) {
    append_ip_address(out, reader.bytes(4));
    out << ':' << port;
  } else if ((family == windows_inet6 || family == AF_INET6) && bytes.size() >= 24) {
    append_ip_address(out << '[', bytes.subspan(8, 16));
    out << "]:" << port;
  } else {
    append_binary(out, bytes);
  }
}

void append_sid(text_buffer& out, byte_view bytes) {
  byte_reader reader{bytes};
  const auto revision = reader.read<std::uint8_t>();
  const std::size_t parts = reader.read<std::uint8_t>();
  if (bytes.size() < 8 + 4 * parts) {
    append_binary(out, bytes);
    return;
  }
  std::uint64_t authority = 0;
  for (const std::byte byte : reader.bytes(6))
    authority = authority << 8 | std::to_integer<std::uint64_t>(byte);
  out << "S-" << revision << '-' << authority;
  for (std::size_t i = 0; i < parts; ++i) out << '-' << reader.read<std::uint32_t>();
}

void append_systemtime(text_buffer& out, byte_view bytes) {
  const auto [year, month, weekday, day, hour, minute, second, millisecond] =
      byte_reader{bytes}.read<std::array<std::uint16_t, 8>>();
  out << fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", year, month, day, hour, minute,
                     second, millisecond);
}

}  // namespace evtrace::inline v1::decode
