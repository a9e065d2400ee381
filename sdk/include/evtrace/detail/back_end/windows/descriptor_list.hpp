#pragma once

#include <array>
#include <evtrace/event_data.hpp>

namespace evtrace::inline v1::detail {

/// ETW's EVENT_DATA_DESCRIPTOR.
struct etw_descriptor {
  enum kind : std::uint32_t { user_data, event_metadata, provider_metadata };

  const std::byte* data;
  std::uint32_t size;
  kind type;
};
static_assert(sizeof(etw_descriptor) == 16);

/// Room for one event, borrowed at first use: a thread's stack may be too small for it.
class spare_buffer {
 public:
  static constexpr std::size_t size = 64 << 10;

  spare_buffer() = default;
  spare_buffer(const spare_buffer&) = delete;
  spare_buffer& operator=(const spare_buffer&) = delete;
  ~spare_buffer();

  /// Null if there is no memory.
  std::byte* get() noexcept;

 private:
  std::byte* bytes_ = nullptr;
};

/// The list that wire/payload.hpp speaks of. The last of ETW's 128 descriptors takes a copy of all
/// parts that the others have no room for.
class descriptor_list {
 public:
  void refer(event_data data) noexcept;

  template <class Part>
  void convert(const Part& part) noexcept {
    if (std::byte* const to = reserve(part.size())) part.write(to);
  }

  /// Adds so many bytes, for the caller to fill. Null if there are none, or too many.
  std::byte* reserve(std::size_t size) noexcept;

  /// Before all else.
  void add_metadata(etw_descriptor::kind type, event_data data) noexcept;

  [[nodiscard]] bool is_whole() const noexcept { return is_whole_; }
  [[nodiscard]] std::span<const etw_descriptor> all() const noexcept {
    return {all_.data(), count_};
  }

 private:
  bool admit(std::size_t size) noexcept;
  void append(const std::byte* data, std::size_t size) noexcept;
  [[nodiscard]] bool is_at_the_last() const noexcept { return count_ + 1 >= all_.size(); }

  std::size_t count_ = 0;
  std::size_t size_ = 0;
  std::size_t used_nearby_ = 0;
  std::size_t used_spare_ = 0;
  bool is_whole_ = true;
  spare_buffer spare_;
  // Not initialised: only what is counted is read.
  std::array<etw_descriptor, 128> all_;
  std::array<std::byte, 256> nearby_;
};

}  // namespace evtrace::inline v1::detail
