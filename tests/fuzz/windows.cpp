// The input is a pointer size, and then the records of a Windows machine: for each a kind, an
// opcode or id, a version, and a counted payload.

#include "decoding.hpp"
#include "windows_trace.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::uint8_t kernel_groups = 0x1C;
  constexpr std::array classes{harness::meta_data_class, "9b79ee91-b5fd-41c0-a243-4248e266e9d0",
                               "b3e675d7-2554-4f18-830b-2762732560de", harness::sample_guid};
  // .NET and its rundown, Kernel-File, PktMon and NDIS.
  constexpr std::array providers{
      "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4", "a669021c-c450-4609-a035-5af59af4df18",
      "edd08927-9cc4-4e65-b970-c2560fb5c289", "4d4f80d9-c8bd-4d73-bb5b-19c90402c5ac",
      "2ed6006e-4729-4609-b423-3ee7bcd678ef", harness::sample_guid};
  evtrace::byte_reader input{std::as_bytes(std::span{data, size})};
  harness::windows_trace trace{input.read<std::uint8_t>() % 2 == 0 ? 8U : 4U};
  while (!input.at_end()) {
    const std::size_t kind =
        input.read<std::uint8_t>() % (kernel_groups + classes.size() + providers.size());
    const auto id = input.read<std::uint16_t>();
    const auto version = input.read<std::uint8_t>();
    const std::string payload{input.counted_text().substr(0, 3900)};
    const auto opcode = static_cast<std::uint8_t>(id);
    if (kind < kernel_groups && id > UINT8_MAX) {
      trace.kernel_by(20, 10, static_cast<std::uint8_t>(kind), opcode, version, payload);
    } else if (kind < kernel_groups) {
      trace.kernel(static_cast<std::uint8_t>(kind), opcode, version, payload);
    } else if (kind < kernel_groups + classes.size()) {
      trace.classic(classes[kind - kernel_groups], opcode, version, payload);
    } else {
      trace.event(providers[kind - kernel_groups - classes.size()], {.id = id, .payload = payload},
                  std::uint64_t{version} << 30);
    }
  }
  decode_every_way(trace.bytes(), {});
  return 0;
}
