#include "trace_builder.hpp"

#include <cstdint>

namespace harness {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

std::string padded(std::string bytes) { return bytes.append((8 - bytes.size() % 8) % 8, '\0'); }

std::string buffer_bytes(const buffer_parts& parts, uint16_t type, uint32_t size) {
  std::string records;
  for (const std::string& record : parts.records) records += padded(record);
  const auto used = static_cast<uint32_t>(72 + records.size());
  std::string bytes =
      packed(size, used, used, 0U, uint64_t{0}, parts.sequence, uint64_t{0}, parts.processor,
             uint16_t{1}, 3U, used, uint16_t{0x20}, type, std::string(16, '\0'), records);
  bytes.resize(size, '\xFF');
  return bytes;
}

}  // namespace

std::string sample_guid_bytes() { return "\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20"; }

std::string wide(const std::string& ascii) {
  std::string units;
  for (const char c : ascii + '\0') units += {c, '\0'};
  return units;
}

std::string event_record(const event_parts& parts) {
  std::string rest;
  for (const auto& item : parts.items) {
    const auto& [type, data] = item;
    rest += packed(static_cast<uint16_t>(8 + padded(data).size()), type,
                   static_cast<uint16_t>(&item != &parts.items.back()),
                   static_cast<uint16_t>(data.size()), padded(data));
  }
  rest += parts.payload;
  return packed(static_cast<uint16_t>(80 + rest.size()), parts.type, uint8_t{0xC0},
                static_cast<uint16_t>(parts.flags | (parts.items.empty() ? 0 : 1)), uint16_t{0},
                parts.thread, parts.process, parts.ticks, sample_guid_bytes(), parts.id,
                uint16_t{0}, parts.level, parts.opcode, std::string(18, '\0'), parts.activity,
                rest);
}

std::string kernel_record(uint8_t type, uint8_t group, uint8_t opcode, uint16_t version,
                          const std::string& rest) {
  return packed(version, type, uint8_t{0xC0}, static_cast<uint16_t>(8 + rest.size()), opcode, group,
                rest);
}

std::string build_trace(const std::vector<buffer_parts>& buffers, uint32_t mode,
                        uint32_t buffer_size, uint64_t ticks_since_boot) {
  constexpr uint64_t start = 132'223'104'000'000'000;
  const std::string header =
      packed(10U, 20U, uint64_t{0}, uint64_t{0}, buffer_size, 0x0501000AU, 19045U, 4U, start,
             156250U, 0U, mode, static_cast<uint32_t>(buffers.size() + 1), 1U, 8U, 0U, 3000U,
             std::string(16 + 176, '\0'), start - ticks_since_boot, uint64_t{10'000'000}, start, 1U,
             0U, wide("session"), wide("file"));
  std::string file = buffer_bytes({{kernel_record(2, 0, 0, 2, header)}, 0, 0}, 4, buffer_size);
  for (const buffer_parts& next : buffers) file += buffer_bytes(next, 0, buffer_size);
  return file;
}

}  // namespace harness
