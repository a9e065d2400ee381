// Feeds the collector arbitrary chunks, chunk heads and schemas. What it writes must be whole
// records.

#include "session/collector.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include "etl/pack/unpacker.hpp"
#include "etl/read/record.hpp"
#include "every_type.hpp"
#include "sdk/common/provider_identity.hpp"
#include "sdk/shm/schema_publishing.hpp"
#include "session/control/session_description.hpp"

namespace {
using namespace evtrace;

class checking_sink final : public collect::sink {
 public:
  [[nodiscard]] bool has_room(std::size_t /*buffers*/) override { return true; }
  [[nodiscard]] overflow on_overflow() const override { return overflow::drop_event; }
  [[nodiscard]] const etl::time_anchor& anchor() const override { return anchor_; }
  [[nodiscard]] state current_state() const override { return {}; }

  void add(etl::buffer& full, std::uint64_t /*time*/) override {
    const etl::stored_buffer stored = full.take();
    std::vector<std::byte> expanded(stored.expanded_size);
    if (!stored.is_plain() && etl::unpack(stored.bytes, expanded, true) != expanded.size())
      std::abort();
    byte_view records = stored.is_plain() ? stored.bytes : expanded;
    for (etl::record next; !records.empty(); last_ticks_ = next.header.ticks) {
      if (etl::take_record(records, 8, next) != nullptr || next.header.ticks < last_ticks_)
        std::abort();
    }
  }

  void commit(etl::buffer& open, etl::commit_request request, completion done) override {
    add(open, request.ticks);
    done(true, {});
  }

 private:
  etl::time_anchor anchor_ = collect::anchor_now();
  std::uint64_t last_ticks_ = 0;
};

/// A real schema with some bytes changed, and a hash that makes it pass for genuine.
std::uint64_t publish_altered(const detail::pool_view& pool, const detail::schema_header& original,
                              FuzzedDataProvider& input) {
  std::string schema{as_text(detail::bytes_of(original))};
  for (int left = input.ConsumeIntegralInRange(0, 8); left > 0; --left) {
    schema[input.ConsumeIntegralInRange<std::size_t>(8, schema.size() - 1)] =
        input.ConsumeIntegral<char>();
  }
  std::uint64_t hash = 0;
  for (byte_reader sections{bytes_of(schema).subspan(sizeof original)}; !sections.at_end();) {
    const byte_view section = sections.bytes(sections.read<std::uint32_t>());
    hash = detail::combine_hash(
        hash, detail::hash_bytes(reinterpret_cast<const char*>(section.data()), section.size()));
  }
  std::memcpy(&schema[offsetof(detail::schema_header, hash)], &hash, sizeof hash);
  detail::publish_schema(pool, bytes_of(schema));
  return hash;
}

/// Records with keys that a fuzzer could not guess, among bytes that are anything at all.
void fill_chunk(const detail::pool_view& pool, std::uint64_t schema_hash,
                FuzzedDataProvider& input) {
  const auto index = input.ConsumeIntegralInRange<std::uint32_t>(
      0, static_cast<std::uint32_t>(pool.chunk_count() - 1));
  const std::array keys{detail::thread_key,
                        detail::activity_key,
                        detail::related_activity_key,
                        detail::code_key,
                        detail::trace_key,
                        detail::type_key(schema_hash, 1, 0),
                        detail::type_key(schema_hash, 2, 0),
                        input.ConsumeIntegral<std::uint64_t>()};
  std::string content;
  std::uint64_t events = 0;
  while (input.ConsumeBool()) {
    std::string payload = input.ConsumeRandomLengthString(64);
    payload.resize(input.ConsumeIntegralInRange<std::size_t>(0, input.ConsumeBool() ? 64 : 4096));
    const detail::record_header header{input.PickValueInArray(keys) | payload.size(),
                                       input.ConsumeIntegral<std::uint64_t>()};
    content.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload);
    events += header.key_and_size >> 63;
  }
  const auto claim = std::bit_cast<detail::chunk_claim>(input.ConsumeIntegral<std::uint64_t>() + 1);
  const std::span<std::byte> chunk = pool.chunk(index, claim.room);
  content.copy(reinterpret_cast<char*>(chunk.data()), chunk.size());
  pool.claims()[index] = claim;
  pool.head(index).published =
      input.ConsumeBool() ? input.ConsumeIntegral<std::uint64_t>() : events << 32 | content.size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input{data, size};
  const collect::pool shared{
      "", 1,
      collect::describe_session(
          "fuzz", "unused",
          {.buffer_size = 4096, .buffer_count = 4, .self_describing = input.ConsumeBool()})};
  checking_sink output;
  etl::buffer open{4096, input.ConsumeBool()};
  detail::session_slot slot{};
  static detail::filter_pair filters;
  collect::collector work{shared, output, open, {&slot, &filters}};
  const std::uint64_t hash =
      publish_altered(shared.view(), detail::schema_access::of<Counted>(), input);
  for (int step = 0; step < 12 && input.remaining_bytes() != 0; ++step) {
    fill_chunk(shared.view(), hash, input);
    shared.header().lost[input.ConsumeIntegralInRange<std::size_t>(0, 6)].count +=
        input.ConsumeIntegral<std::uint8_t>();
    if (input.ConsumeBool()) work.collect();
  }
  work.finish();
  return 0;
}
