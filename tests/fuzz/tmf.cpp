// The input is a .tmf file. Its messages are then decoded, with its own bytes as arguments.

#include "decoding.hpp"
#include "trace_builder.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text{reinterpret_cast<const char*>(data), size};
  std::vector<std::string> records;
  for (const auto& owner : evtrace::model::parse_tmf(text, "fuzz").statements) {
    const evtrace::model::event& entry = owner.events[0];
    for (const std::string& arguments :
         {text.substr(size - std::min<std::size_t>(size, 100)), std::string(100, '\0')}) {
      records.push_back(harness::packed(static_cast<std::uint16_t>(24 + arguments.size()),
                                        std::uint16_t{0x9000}, entry.descriptor.id,
                                        std::uint16_t{2}, entry.statement->message_id, arguments));
    }
  }
  records.resize(std::min<std::size_t>(records.size(), 24));
  decode_every_way(harness::build_trace({{records}}), {.formats = {memory_file{text}.path()}});
  return 0;
}
