// The input is a Windows binary, or a WEVT_TEMPLATE with a message table after it. Or it is a
// manifest, whose resources must then be readable.

#include <algorithm>
#include <evtrace/error.hpp>

#include "codegen/cpp_header.hpp"
#include "manifest/check/validate.hpp"
#include "manifest/resources/compiler.hpp"
#include "manifest/resources/manifest_files.hpp"
#include "manifest/resources/pe_resources.hpp"

namespace {
using namespace evtrace;

bool has_errors(const model::manifest& file) {
  return std::ranges::any_of(file.found.all, &model::finding::is_error);
}

void use_resources(byte_view templates, byte_view messages) {
  const model::manifest file =
      model::parse_manifest(model::manifest_of_resources(templates, messages), "fuzz");
  if (!has_errors(file)) codegen::cpp_header(file.providers, true);
}

void compile_and_read(std::string_view text) {
  model::manifest file = model::parse_manifest(text, "fuzz");
  model::validate(file);
  if (has_errors(file)) return;
  const std::vector<model::compiled_file> files = model::compile_resources(file, text, "fuzz");
  if (has_errors(file)) return;
  try {
    use_resources(bytes_of(files[0].bytes),
                  files.size() > 2 ? bytes_of(files[1].bytes) : byte_view{});
  } catch (const error&) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const byte_view input = std::as_bytes(std::span{data, size});
  if (model::is_windows_binary(input)) {
    const model::event_resources found = model::find_event_resources(input);
    use_resources(found.templates, found.messages);
  } else if (as_text(input).starts_with("CRIM")) {
    const std::size_t end = byte_reader{input.subspan(4)}.read<std::uint32_t>() + std::size_t{2};
    use_resources(input, input.subspan(std::min(end, size)));
  } else {
    compile_and_read(as_text(input));
  }
  return 0;
} catch (const evtrace::error&) {
  return 0;
}
