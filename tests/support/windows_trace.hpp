#pragma once

#include "trace_builder.hpp"

namespace harness {

/// The records of a Windows machine, each a tick after the one before.
class windows_trace {
 public:
  explicit windows_trace(std::size_t pointer_size = 8) : pointer_size_{pointer_size} {}

  [[nodiscard]] std::string pointer(std::uint64_t value) const {
    return packed(value).substr(0, pointer_size_);
  }
  [[nodiscard]] std::string pointers(const std::vector<std::uint64_t>& values) const;
  [[nodiscard]] std::uint64_t in_kernel(std::uint64_t offset) const {
    return (pointer_size_ == 8 ? 0xFFFFF80000000000 : 0x80000000) + offset;
  }

  /// With a header that names no thread. Each of these returns the record's ticks.
  std::uint64_t kernel(std::uint8_t group, std::uint8_t opcode, std::uint16_t version,
                       const std::string& payload);
  std::uint64_t kernel_by(std::uint32_t process, std::uint32_t thread, std::uint8_t group,
                          std::uint8_t opcode, std::uint16_t version, const std::string& payload);
  std::uint64_t classic(const std::string& event_class, std::uint8_t opcode, std::uint16_t version,
                        const std::string& payload);
  std::uint64_t event(const std::string& provider, event_parts parts, std::uint64_t keywords = 0);

  /// The opcodes are 1 for a start, 2 for an end, and 3 and 4 for the two rundowns; an image's
  /// start is 10.
  void process(std::uint8_t opcode, std::uint32_t id, const std::string& name);
  void thread(std::uint8_t opcode, std::uint32_t process, std::uint32_t id);
  void image(std::uint8_t opcode, std::uint32_t process, std::uint64_t base,
             const std::string& path);
  void volume(const std::string& device, const std::string& drive);
  std::uint64_t sample(std::uint32_t thread, std::uint64_t address);

  void pass(std::uint64_t ticks) { ticks_ += ticks; }
  void forget_all_so_far() { buffers_.clear(); }
  [[nodiscard]] std::string bytes() const { return build_trace(buffers_); }

 private:
  std::uint64_t add(std::string record);

  std::size_t pointer_size_;
  std::uint64_t ticks_ = 1;
  std::vector<buffer_parts> buffers_;
  std::size_t used_ = 0;
};

std::string guid_bytes(const std::string& text);

inline constexpr const char* meta_data_class = "bbccf6c1-6cd1-48c4-80ff-839482e37671";

struct property {
  std::string name;
  std::uint16_t in_type = 0;
  std::uint16_t out_type = 0;
  std::uint32_t flags = 0;
  std::uint16_t count = 1;
  std::uint16_t length = 0;
  std::string map{};
};

struct described_event {
  std::string provider = sample_guid;
  std::uint16_t id = 1;
  std::vector<property> properties{};
  std::size_t members = 0;  ///< How many of those are inside structs.
  std::string task{};
  std::string message{};
  bool is_classic = false;  ///< Then `provider` is its class too, and `id` its opcode.
};

/// A TRACE_EVENT_INFO of the provider "Pro".
std::string event_info(const described_event& event);

/// The payload of a record with an EVENT_MAP_INFO.
std::string map_info(const std::string& provider, const std::string& name, std::uint32_t flags,
                     const std::vector<std::pair<std::uint32_t, std::string>>& entries);

}  // namespace harness
