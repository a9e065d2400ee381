#pragma once

#include <array>
#include <cstring>
#include <evtrace/event_data.hpp>

// A payload is a list of parts. Each has size(), and serves a back end in either of two ways:
//
//   write(out)  stores exactly that many bytes, and returns their end.
//   give(list)  calls list.refer(event_data) for bytes that last as long as the part, and
//               list.convert(part) for a part whose bytes exist only once it is written.
namespace evtrace::inline v1::detail {

/// The size of a part that would not match its template. No sum of real parts reaches it.
inline constexpr std::size_t refused_size = std::size_t{1} << 48;

template <std::size_t Width>
EVTRACE_DETAIL_INLINE void copy_both_ends(std::byte* to, const std::byte* from, std::size_t size) {
  std::memcpy(to, from, Width);
  std::memcpy(to + size - Width, from + size - Width, Width);
}

/// Never calls memcpy: the call, and the registers saved for it, cost more than a usual string.
EVTRACE_DETAIL_INLINE std::byte* copy(std::byte* to, event_data from) noexcept {
  const std::size_t size = from.size();
  const std::byte* source = from.data();
  if (EVTRACE_DETAIL_IS_KNOWN(size) != 0) {
    if (size != 0) std::memcpy(to, source, size);
    return to + size;
  }
  // Or GCC warns of the branches that a small source never takes.
  EVTRACE_DETAIL_HIDE_FROM_OPTIMISER(source);
  if (size >= 16) [[likely]] {
    for (std::size_t done = 16; done + 16 < size; done += 16) {
      std::memcpy(to + done, source + done, 16);
      EVTRACE_DETAIL_HIDE_FROM_OPTIMISER(done);  // Keeps the loop from becoming a call.
    }
    copy_both_ends<16>(to, source, size);
  } else if (size >= 8) {
    copy_both_ends<8>(to, source, size);
  } else if (size >= 4) {
    copy_both_ends<4>(to, source, size);
  } else if (size != 0) {
    copy_both_ends<1>(to, source, size);
    to[size / 2] = source[size / 2];
  }
  return to + size;
}

template <class T>
struct value_part {
  T value;

  [[nodiscard]] static constexpr std::size_t size() noexcept { return sizeof(T); }
  EVTRACE_DETAIL_ALWAYS_INLINE std::byte* write(std::byte* out) const noexcept {
    return copy(out, event_data{value});
  }
  template <class List>
  void give(List& list) const noexcept {
    list.refer(event_data{value});
  }
};

struct bytes_part {
  event_data data;

  [[nodiscard]] std::size_t size() const noexcept { return data.size(); }
  EVTRACE_DETAIL_ALWAYS_INLINE std::byte* write(std::byte* out) const noexcept {
    return copy(out, data);
  }
  template <class List>
  void give(List& list) const noexcept {
    list.refer(data);
  }
};

struct zeros_part {
  std::size_t count;

  [[nodiscard]] std::size_t size() const noexcept { return count; }
  std::byte* write(std::byte* out) const noexcept {
    return static_cast<std::byte*>(std::memset(out, 0, count)) + count;
  }
  template <class List>
  void give(List& list) const noexcept {
    list.convert(*this);
  }
};

template <class Part>
struct checked_part {
  Part part;
  bool valid;

  [[nodiscard]] std::size_t size() const noexcept { return valid ? part.size() : refused_size; }
  std::byte* write(std::byte* out) const noexcept { return part.write(out); }
  template <class List>
  void give(List& list) const noexcept {
    part.give(list);
  }
};

/// The elements of a contiguous range. The event is refused if the range throws.
template <class Range>
EVTRACE_DETAIL_INLINE auto bytes_of_range(const Range& range) noexcept {
  if constexpr (noexcept(event_data{range})) {
    return bytes_part{event_data{range}};
  } else {
    EVTRACE_DETAIL_TRY { return checked_part<bytes_part>{{event_data{range}}, true}; }
    EVTRACE_DETAIL_CATCH { return checked_part<bytes_part>{{}, false}; }
  }
}

struct descriptors_part {
  std::span<const event_data> descriptors;

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t total = 0;
    for (const event_data& data : descriptors) total += data.size();
    return total;
  }
  std::byte* write(std::byte* out) const noexcept {
    for (const event_data& data : descriptors) out = copy(out, data);
    return out;
  }
  template <class List>
  void give(List& list) const noexcept {
    for (const event_data& data : descriptors) list.refer(data);
  }
};

template <std::size_t Index, class Part>
struct indexed_part {
  Part part;
};

template <class Indices, class... Parts>
struct joined_parts;

template <std::size_t... Index, class... Parts>
struct joined_parts<std::index_sequence<Index...>, Parts...> : indexed_part<Index, Parts>... {
  [[nodiscard]] EVTRACE_DETAIL_ALWAYS_INLINE std::size_t size() const noexcept {
    return (std::size_t{0} + ... + indexed_part<Index, Parts>::part.size());
  }
  EVTRACE_DETAIL_ALWAYS_INLINE std::byte* write(std::byte* out) const noexcept {
    ((out = indexed_part<Index, Parts>::part.write(out)), ...);
    return out;
  }
  template <class List>
  void give([[maybe_unused]] List& list) const noexcept {
    (indexed_part<Index, Parts>::part.give(list), ...);
  }
};

template <class... Parts>
EVTRACE_DETAIL_INLINE auto join(const Parts&... parts) noexcept {
  return joined_parts<std::index_sequence_for<Parts...>, Parts...>{{parts}...};
}

/// Has the list copy what lies inside a part that is about to go.
template <class List>
struct list_for_temporary {
  List& list;
  event_data temporary;

  void refer(event_data data) noexcept {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(data.data()) -
                                  reinterpret_cast<std::uintptr_t>(temporary.data());
    offset < temporary.size() ? list.convert(bytes_part{data}) : list.refer(data);
  }
  template <class Part>
  void convert(const Part& part) noexcept {
    list.convert(part);
  }
};

template <class List, class Part>
void give_temporary(List& list, const Part& part) noexcept {
  list_for_temporary<List> copying{
      list, event_data{std::span{reinterpret_cast<const std::byte*>(&part), sizeof part}}};
  part.give(copying);
}

/// A value whose part lasts only for a moment, and is made once to be measured and once to be
/// written: `with_part(value, use)` calls `use(part)`. Without a value it is `size` zeros.
template <class T, class WithPart>
class deferred_part {
 public:
  deferred_part(const T* value, WithPart with_part, std::size_t size) noexcept
      : value_{value},
        with_part_{with_part},
        size_{value != nullptr ? with_part(*value, [](const auto& part) { return part.size(); })
                               : size} {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  std::byte* write(std::byte* out) const noexcept {
    // A value that has grown meanwhile must not overrun the record.
    const auto write_part = [&](const auto& part) {
      return part.size() <= size_ ? part.write(out) : out;
    };
    std::byte* const end = value_ != nullptr ? with_part_(*value_, write_part) : out;
    return zeros_part{size_ - static_cast<std::size_t>(end - out)}.write(end);
  }
  template <class List>
  void give(List& list) const noexcept {
    // One that can be returned is of the value itself, and not of a conversion's result.
    if constexpr (requires { with_part_(*value_); }) {
      if (value_ != nullptr) return give_temporary(list, with_part_(*value_));
    }
    list.convert(*this);
  }

 private:
  const T* value_;
  WithPart with_part_;
  std::size_t size_;
};

/// Its elements stay where they are, and going through them cannot throw.
template <class Range>
concept has_lasting_elements =
    std::forward_iterator<std::ranges::iterator_t<const Range>> &&
    std::is_lvalue_reference_v<std::ranges::range_reference_t<const Range>> &&
    requires(const Range& range, std::ranges::iterator_t<const Range> at) {
      { std::ranges::begin(range) != std::ranges::end(range) } noexcept;
      { *++at } noexcept;
    };

/// A range whose elements need converting: `Encode` makes a part of each in turn. The event is
/// refused if the range throws, as a view that calls a function may.
template <class Range, class Encode>
class elements_part {
 public:
  elements_part(const Range& range, Encode encode) noexcept : range_{range}, encode_{encode} {
    EVTRACE_DETAIL_TRY {
      for (const auto& element : range_) {
        size_ += encode_(element).size();
        // Too large already, so it will not be written.
        if (size_ > UINT16_MAX || ++count_ > UINT16_MAX) break;
      }
      if (count_ > UINT16_MAX) size_ = count_;
    }
    EVTRACE_DETAIL_CATCH { size_ = refused_size; }
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t count() const noexcept { return count_; }

  std::byte* write(std::byte* out) const noexcept {
    std::byte* const end = out + size_;
    const auto fill_up = [&] { return zeros_part{static_cast<std::size_t>(end - out)}.write(out); };
    EVTRACE_DETAIL_TRY {
      for (const auto& element : range_) {
        const auto part = encode_(element);
        // A string that another thread has lengthened must not overrun the record.
        if (part.size() > static_cast<std::size_t>(end - out)) break;
        out = part.write(out);
      }
      return out == end ? end : fill_up();
    }
    EVTRACE_DETAIL_CATCH { return fill_up(); }
  }
  template <class List>
  void give(List& list) const noexcept {
    if constexpr (has_lasting_elements<Range>) {
      for (const auto& element : range_) give_temporary(list, encode_(element));
    } else {
      list.convert(*this);
    }
  }

 private:
  std::conditional_t<std::ranges::enable_borrowed_range<Range>, Range, const Range&> range_;
  Encode encode_;
  std::size_t size_ = 0;
  std::size_t count_ = 0;
};

}  // namespace evtrace::inline v1::detail
