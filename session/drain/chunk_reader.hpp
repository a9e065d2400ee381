#pragma once

#include <evtrace/detail/back_end/linux/scopes.hpp>

#include "session/drain/catalog.hpp"

namespace evtrace::inline v1::collect {

/// Reads one claim of one chunk, trusting nothing in it.
class chunk_reader {
 public:
  chunk_reader() = default;

  /// The first `skip` events are in the file already.
  chunk_reader(byte_view chunk, std::uint32_t skip) : chunk_{chunk}, skip_{skip} {}

  /// Takes note of how far the writer has published.
  void extend(detail::chunk_position published);

  /// Finds the next event. False at the end of what is published. Events that cannot be read are
  /// added to `damaged`: one of an unknown type alone, and after a broken record all the rest.
  bool peek(catalog& types, std::uint64_t& damaged);

  /// Consumes up to `max_events`, for as long as they have no extras and `take(type, ticks,
  /// payload, activity, related)` returns true. The last is the bytes of a guid, or null.
  template <class Take>
  [[gnu::always_inline]] void take_simple(const catalog& types, std::size_t max_events, Take take) {
    constexpr auto header_size = static_cast<std::ptrdiff_t>(sizeof(detail::record_header));
    if (broken_ || has_extras_ || events_read_ < skip_ || payload_limit_ == 0) return;
    const std::byte* const end = chunk_.data() + bytes_published_;
    const std::byte* at = chunk_.data() + offset_;
    const std::byte* related = related_;
    detail::whole_guid activity = detail::whole(writer.activity);
    const auto last = static_cast<std::uint32_t>(
        events_read_ + std::min<std::size_t>(max_events, events_published_ - events_read_));
    std::uint32_t left = last - events_read_;
    while (left != 0 && end - at >= header_size) {
      const auto word = load<std::uint64_t>(at);
      const auto size = static_cast<std::uint16_t>(word);
      const std::byte* const content = at + header_size;
      if (size > end - content) [[unlikely]]
        break;
      if (detail::is_event_key(word)) {
        // The records lie in another core's cache, or in none.
        __builtin_prefetch(at + 1024);
        for (std::size_t line = 64; line < size; line += 64) [[unlikely]]
          __builtin_prefetch(at + 1024 + line);
        const event_type* const type = types.find_recent(word - size);
        if (type == nullptr ||
            !take(*type, load<std::uint64_t>(at + offsetof(detail::record_header, ticks)),
                  byte_view{content, size}, activity, related)) [[unlikely]]
          break;
        related = nullptr;
        --left;
      } else if (word == (detail::activity_key | sizeof(guid))) {
        activity = load<detail::whole_guid>(content);
      } else if (word == (detail::related_activity_key | sizeof(guid))) {
        related = content;
      } else {
        break;
      }
      at = content + size;
    }
    offset_ = static_cast<std::uint32_t>(at - chunk_.data());
    events_read_ = last - left;
    related_ = related;
    detail::store_whole(writer.activity, activity);
  }

  /// Of the event at which take_simple() has stopped, if it has stopped at one.
  [[nodiscard]] std::optional<std::uint64_t> next_ticks() const {
    const auto header =
        byte_reader{chunk_.first(bytes_published_).subspan(std::min(offset_, bytes_published_))}
            .read<detail::record_header>();
    return detail::is_event_key(header.key_and_size) && events_read_ < events_published_
               ? std::optional{header.ticks}
               : std::nullopt;
  }

  /// Moves past the event that peek() has found.
  void consume() {
    offset_ +=
        static_cast<std::uint32_t>(sizeof(detail::record_header) + event.untrusted_payload.size());
    ++events_read_;
    related_ = nullptr;
    if (has_extras_) [[unlikely]]
      forget_extras();
  }

  [[nodiscard]] bool is_broken() const { return broken_; }

  /// Those consumed, skipped or written off.
  [[nodiscard]] std::uint32_t events_done() const { return std::max(events_read_, skip_); }

  writer_context writer;
  pending_event event;

 private:
  template <class T>
  [[gnu::always_inline]] static T load(const std::byte* from) {
    return byte_reader{{from, sizeof(T)}}.read<T>();
  }

  bool read_context(std::uint64_t key, byte_view content, catalog& types);
  void forget_extras();

  byte_view chunk_;
  const std::byte* related_ = nullptr;  ///< The guid that is related to the next event.
  std::uint32_t skip_ = 0;
  std::uint32_t offset_ = 0;
  std::uint32_t events_read_ = 0;
  std::uint32_t bytes_published_ = 0;
  std::uint32_t events_published_ = 0;
  std::size_t payload_limit_ = 0;  ///< It takes no event until the writer has been introduced.
  bool has_extras_ = false;        ///< The next event has a stack, or continues a trace.
  bool broken_ = false;
};

}  // namespace evtrace::inline v1::collect
