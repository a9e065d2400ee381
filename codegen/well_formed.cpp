#include "codegen/well_formed.hpp"

#include <expat.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "base/text.hpp"

namespace evtrace::inline v1::codegen {
namespace {

/// The bytes count for more than the declaration, which editors leave as it was when they convert.
const char* evident_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  return is_utf8(bytes) && bytes.find('\0') == std::string_view::npos ? "UTF-8" : nullptr;
}

/// Which letters a code page has does not bear on the form.
int take_as_latin1(void* /*context*/, const XML_Char* /*name*/, XML_Encoding* encoding) {
  std::iota(std::begin(encoding->map), std::end(encoding->map), 0);
  return XML_STATUS_OK;
}

}  // namespace

void check_well_formed(model::manifest& file, std::string_view bytes) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{
      XML_ParserCreate(evident_encoding(bytes)), XML_ParserFree};
  if (!parser) throw std::bad_alloc{};
  XML_SetUnknownEncodingHandler(parser.get(), take_as_latin1, nullptr);
  if (XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), XML_TRUE) ==
      XML_STATUS_OK)
    return;
  // Recent releases of Expat prefer 64-bit forms, which older ones lack and no manifest needs.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const std::size_t line =
      std::min(XML_GetCurrentLineNumber(parser.get()), file.line_starts.size());
  const std::size_t column = XML_GetCurrentColumnNumber(parser.get());
#pragma GCC diagnostic pop
  const XML_Error code = XML_GetErrorCode(parser.get());
  file.found.error(file.line_starts[line - 1] + column, "not well-formed XML: {}",
                   code == XML_ERROR_INVALID_TOKEN
                       ? "this character cannot stand here; write < and & as &lt; and &amp;, and "
                         "save the file as UTF-8 or UTF-16"
                       : XML_ErrorString(code));
}

}  // namespace evtrace::inline v1::codegen
