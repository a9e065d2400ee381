#pragma once

#include "harness.hpp"
#include "sdk/common/provider_identity.hpp"
#include "sdk/linux/pool_waiting.hpp"
#include "sdk/shm/schema_publishing.hpp"
#include "session/control/pool.hpp"
#include "session/control/session_description.hpp"
#include "test_events.hpp"
#include "trace_builder.hpp"

namespace harness {

/// Of four blocks of 4 KiB. In a folder, a writer lives only if its byte is locked.
inline evtrace::collect::pool small_pool(const std::string& folder = "") {
  return {folder, 1,
          evtrace::collect::describe_session("small", "t.etl",
                                             {.buffer_size = 4096, .buffer_count = 4})};
}

/// A writer that takes the steps of the protocol one at a time, as a test says. Its chunks are
/// whole blocks.
class hand_writer {
 public:
  explicit hand_writer(const evtrace::collect::pool& shared) : pool_{shared.view()} {
    lane.seat = claim_seat(pool_, ++pool_.header().last_process_token);
    EXPECT_TRUE(publish_schema(pool_, evtrace::detail::bytes_of(schema)));
    next_chunk();
  }

  void next_chunk() {
    if (lane.chunk != nullptr) *lane.published = lane.position | evtrace::detail::chunk_sealed;
    ASSERT_TRUE(claim_chunk(pool_, lane, {.payload_size = pool_.largest_payload()}));
    append(evtrace::detail::thread_key, packed(evtrace::detail::thread_record{{1, 2, {}, {}}, {}}));
  }

  /// Any record. It is not published.
  void append(std::uint64_t key, const std::string& content, std::uint64_t ticks = 0) {
    const std::string record = packed(key | content.size(), ticks, content);
    record.copy(reinterpret_cast<char*>(lane.chunk) + static_cast<std::uint32_t>(lane.position),
                record.size());
    lane.position += record.size() + (key >> 63) * evtrace::detail::one_event;
  }

  /// Appends a Numbered event, and publishes all so far.
  void write(std::uint64_t number, std::uint64_t ticks = 0) {
    append(evtrace::detail::type_key(schema.hash, Numbered::info.id, 0),
           packed(0U, number, std::uint16_t{0}), ticks);
    *lane.published = lane.position;
  }

  static std::uint64_t number_in(evtrace::byte_view payload) {
    return evtrace::byte_reader{payload.subspan(4)}.read<std::uint64_t>();
  }

  evtrace::detail::lane lane{};

 private:
  const evtrace::detail::schema_header& schema = evtrace::detail::schema_access::of<Tests>();
  evtrace::detail::pool_view pool_;
};

}  // namespace harness
