#include "manifest/resources/message_table.hpp"

#include "manifest/resources/resource_bytes.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

struct message_run {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t offset;
};

struct message_header {
  static constexpr std::uint16_t utf16 = 1;

  std::uint16_t size;  ///< With this header.
  std::uint16_t encoding;
};

}  // namespace

std::string write_message_table(const message_table& messages) {
  std::vector<message_run> runs;
  resource_bytes texts;
  for (const auto& [id, text] : messages) {
    if (runs.empty() || runs.back().last + 1 != id) runs.push_back({id, id, texts.end()});
    runs.back().last = id;
    const std::uint32_t at = texts.add_zeros(sizeof(message_header));
    texts.add_terminated(text + "\r\n");
    texts.align(4);
    texts.set(at,
              message_header{static_cast<std::uint16_t>(texts.end() - at), message_header::utf16});
  }
  resource_bytes out;
  out.add(static_cast<std::uint32_t>(runs.size()));
  for (message_run run : runs) {
    run.offset += static_cast<std::uint32_t>(4 + runs.size() * sizeof run);
    out.add(run);
  }
  return out.bytes + texts.bytes;
}

message_table read_message_table(byte_view resource) {
  message_table messages;
  byte_reader runs{resource};
  // Runs that overlap would read the same bytes again and again.
  std::size_t unread = resource.size();
  for (auto left = runs.read<std::uint32_t>(); left > 0; --left) {
    const auto run = runs.read<message_run>();
    byte_reader texts{resource};
    texts.bytes(run.offset);
    for (std::uint64_t id = run.first; id <= run.last; ++id) {
      const auto header = texts.read<message_header>();
      byte_reader body{texts.bytes(header.size - sizeof header)};
      if (runs.failed() || texts.failed() || header.size > unread)
        fail("its message table is damaged at message {:#x}", id);
      unread -= header.size;
      std::string text = header.encoding == message_header::utf16
                             ? from_utf16le(body.terminated(2))
                             : from_unknown_code_page(as_text(body.terminated(1)));
      if (text.ends_with("\r\n")) text.resize(text.size() - 2);
      messages.emplace(id, std::move(text));
    }
  }
  return messages;
}

}  // namespace evtrace::inline v1::model
