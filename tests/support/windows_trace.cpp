#include "windows_trace.hpp"

#include <evtrace/guid.hpp>

namespace harness {
namespace {

/// The texts behind a structure's fixed part.
struct text_tail {
  std::size_t start;
  std::string bytes{};

  std::uint32_t add(const std::string& text) {
    if (text.empty()) return 0;
    const auto offset = static_cast<std::uint32_t>(start + bytes.size());
    bytes += wide(text);
    return offset;
  }
};

}  // namespace

std::string guid_bytes(const std::string& text) {
  return packed(evtrace::guid::parse(text).value());
}

std::string windows_trace::pointers(const std::vector<std::uint64_t>& values) const {
  std::string all;
  for (const std::uint64_t value : values) all += pointer(value);
  return all;
}

std::uint64_t windows_trace::add(std::string record) {
  const std::size_t size = (record.size() + 7) / 8 * 8;
  if (buffers_.empty() || used_ + size > 4096 - 72) {
    buffers_.push_back({{}, 0, buffers_.size() + 1});
    used_ = 0;
  }
  used_ += size;
  buffers_.back().records.push_back(std::move(record));
  return ticks_++;
}

std::uint64_t windows_trace::kernel(std::uint8_t group, std::uint8_t opcode, std::uint16_t version,
                                    const std::string& payload) {
  return add(kernel_record(pointer_size_ == 8 ? 0x11 : 0x10, group, opcode, version,
                           packed(ticks_, payload)));
}

std::uint64_t windows_trace::kernel_by(std::uint32_t process, std::uint32_t thread,
                                       std::uint8_t group, std::uint8_t opcode,
                                       std::uint16_t version, const std::string& payload) {
  return add(kernel_record(pointer_size_ == 8 ? 2 : 1, group, opcode, version,
                           packed(thread, process, ticks_, std::uint64_t{0}, payload)));
}

std::uint64_t windows_trace::classic(const std::string& event_class, std::uint8_t opcode,
                                     std::uint16_t version, const std::string& payload) {
  return add(packed(static_cast<std::uint16_t>(48 + payload.size()),
                    static_cast<std::uint8_t>(pointer_size_ == 8 ? 0x14 : 0x0A), std::uint8_t{0xC0},
                    opcode, std::uint8_t{0}, version, 10U, 20U, ticks_, guid_bytes(event_class),
                    std::uint64_t{0}, payload));
}

std::uint64_t windows_trace::event(const std::string& provider, event_parts parts,
                                   std::uint64_t keywords) {
  parts.ticks = ticks_;
  parts.type = pointer_size_ == 8 ? 0x13 : 0x12;
  return add(event_record(parts)
                 .replace(0x18, 16, guid_bytes(provider))
                 .replace(0x30, 8, packed(keywords)));
}

void windows_trace::process(std::uint8_t opcode, std::uint32_t id, const std::string& name) {
  kernel_by(
      4, 8, 3, opcode, 3,
      packed(pointer(0x1000), id, 4U, 1U, 0, pointer(0), 0U, name + '\0', wide(name + " -x")));
}

void windows_trace::thread(std::uint8_t opcode, std::uint32_t process, std::uint32_t id) {
  kernel_by(4, 8, 5, opcode, 3, packed(process, id, std::string(7 * pointer_size_ + 8, '\0')));
}

void windows_trace::image(std::uint8_t opcode, std::uint32_t process, std::uint64_t base,
                          const std::string& path) {
  kernel(0x14, opcode, 2,
         packed(pointer(base), pointer(0x10000), process, std::string(28 + pointer_size_, '\0'),
                wide(path)));
}

void windows_trace::volume(const std::string& device, const std::string& drive) {
  classic("9b79ee91-b5fd-41c0-a243-4248e266e9d0", 35, 0, wide(device) + wide(drive));
}

std::uint64_t windows_trace::sample(std::uint32_t thread, std::uint64_t address) {
  return kernel(0x0F, 46, 2, packed(pointer(address), thread, 1U));
}

std::string event_info(const described_event& event) {
  text_tail texts{112 + 24 * event.properties.size()};
  std::string properties;
  for (const property& next : event.properties) {
    const std::uint32_t name = texts.add(next.name);
    properties += packed(next.flags, name, next.in_type, next.out_type, texts.add(next.map),
                         next.count, next.length, 0U);
  }
  const std::uint32_t provider = texts.add("Pro");
  const std::uint32_t task = texts.add(event.task);
  const std::uint32_t message = texts.add(event.message);
  const auto count = static_cast<std::uint32_t>(event.properties.size());
  return packed(guid_bytes(event.provider), guid_bytes(event.provider), event.id,
                std::string(3, '\0'), static_cast<std::uint8_t>(event.is_classic ? event.id : 0),
                std::string(10, '\0'), event.is_classic ? 1U : 0U, provider, 0U, 0U, 0U, task, 0U,
                message, std::string(20, '\0'), count,
                static_cast<std::uint32_t>(count - event.members), 0U, properties, texts.bytes);
}

std::string map_info(const std::string& provider, const std::string& name, std::uint32_t flags,
                     const std::vector<std::pair<std::uint32_t, std::string>>& entries) {
  text_tail texts{16 + 8 * entries.size()};
  std::string fixed =
      packed(texts.add(name), flags, static_cast<std::uint32_t>(entries.size()), 0U);
  for (const auto& [value, text] : entries) fixed += packed(texts.add(text + " "), value);
  return guid_bytes(provider) + fixed + texts.bytes;
}

}  // namespace harness
