#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Builds, byte by byte, the traces that only Windows could otherwise make.
namespace harness {

template <class... Values>
std::string packed(const Values&... values) {
  std::string bytes;
  const auto append = [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      bytes += value;
    } else {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  };
  (append(values), ...);
  return bytes;
}

inline constexpr const char* sample_guid = "{04030201-0605-0807-090a-0b0c0d0e0f10}";
std::string sample_guid_bytes();

/// With a terminator.
std::string wide(const std::string& ascii);

struct event_parts {
  std::uint16_t id = 1;
  std::string payload{};
  std::vector<std::pair<std::uint16_t, std::string>> items{};
  std::uint64_t ticks = 1;
  std::uint8_t type = 0x13;
  std::uint16_t flags = 0;
  std::uint32_t thread = 10;
  std::uint32_t process = 20;
  std::uint8_t level = 0;
  std::uint8_t opcode = 0;
  std::string activity = std::string(16, '\0');
};

/// Of the provider sample_guid.
std::string event_record(const event_parts& parts);

/// `rest` is all that follows the first eight bytes.
std::string kernel_record(std::uint8_t type, std::uint8_t group, std::uint8_t opcode,
                          std::uint16_t version, const std::string& rest);

struct buffer_parts {
  std::vector<std::string> records;
  std::uint16_t processor = 0;
  std::uint64_t sequence = 1;
};

/// Ticks are 100 ns from the start of 2020.
std::string build_trace(const std::vector<buffer_parts>& buffers, std::uint32_t mode = 1,
                        std::uint32_t buffer_size = 4096, std::uint64_t ticks_since_boot = 0);

}  // namespace harness
