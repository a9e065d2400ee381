// The input is a manifest. Events of its first provider are then decoded, with its own bytes as
// payloads.

#include "base/xml/xml_writer.hpp"
#include "codegen/cpp_header.hpp"
#include "decoding.hpp"
#include "manifest/check/validate.hpp"
#include "trace_builder.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  using namespace evtrace;
  const std::string text{reinterpret_cast<const char*>(data), size};
  model::manifest file = model::parse_manifest(text, "fuzz");
  model::validate(file);
  if (std::ranges::none_of(file.found.all, &model::finding::is_error))
    codegen::cpp_header(file.providers, true);
  for (const model::finding& mistake : file.found.all) std::ignore = file.locate(mistake.at);
  model::write_manifest(file.providers, "");
  const model::provider& owner = file.providers[0];
  std::vector<std::string> records;
  for (const model::event& event :
       std::span{owner.events}.first(std::min<std::size_t>(owner.events.size(), 8))) {
    for (const std::string& payload :
         {text.substr(size - std::min<std::size_t>(size, 100)), std::string(100, '\0')}) {
      records.push_back(harness::event_record({.payload = payload})
                            .replace(0x18, 32, harness::packed(owner.id, event.descriptor)));
    }
  }
  decode_every_way(harness::build_trace({{records}}), {.manifests = {memory_file{text}.path()}});
  return 0;
} catch (const evtrace::error&) {
  return 0;
}
