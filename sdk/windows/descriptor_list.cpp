#include <evtrace/detail/back_end/windows/descriptor_list.hpp>
#include <evtrace/detail/wire/payload.hpp>
#include <utility>

namespace evtrace::inline v1::detail {

bool descriptor_list::admit(std::size_t size) noexcept {
  is_whole_ = is_whole_ && size <= spare_buffer::size - size_;
  if (is_whole_) size_ += size;
  return is_whole_ && size != 0;
}

void descriptor_list::append(const std::byte* data, std::size_t size) noexcept {
  etw_descriptor* const last = count_ != 0 ? &all_[count_ - 1] : nullptr;
  if (last != nullptr && last->type == etw_descriptor::user_data &&
      last->data + last->size == data) {
    last->size += static_cast<std::uint32_t>(size);
  } else {
    all_[count_++] = {data, static_cast<std::uint32_t>(size), etw_descriptor::user_data};
  }
}

void descriptor_list::refer(event_data data) noexcept {
  if (is_at_the_last()) return convert(bytes_part{data});
  if (admit(data.size())) append(data.data(), data.size());
}

std::byte* descriptor_list::reserve(std::size_t size) noexcept {
  if (!admit(size)) return nullptr;
  // What the last descriptor takes must lie in one piece.
  const bool is_nearby = !is_at_the_last() && size <= nearby_.size() - used_nearby_;
  std::byte* const start = is_nearby ? nearby_.data() : spare_.get();
  is_whole_ = start != nullptr;
  if (!is_whole_) return nullptr;
  std::size_t& used = is_nearby ? used_nearby_ : used_spare_;
  std::byte* const to = start + std::exchange(used, used + size);
  append(to, size);
  return to;
}

void descriptor_list::add_metadata(etw_descriptor::kind type, event_data data) noexcept {
  if (admit(data.size()))
    all_[count_++] = {data.data(), static_cast<std::uint32_t>(data.size()), type};
}

}  // namespace evtrace::inline v1::detail
