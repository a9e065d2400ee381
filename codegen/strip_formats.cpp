#include "codegen/strip_formats.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "codegen/binary_schemas.hpp"
#include "codegen/undeclared_listing.hpp"
#include "manifest/resources/pe_resources.hpp"
#include "manifest/schema_bytes/described_statement.hpp"
#include "manifest/tmf/tmf_writer.hpp"
#include "output/output_file.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::codegen {

std::size_t strip_formats(const std::string& binary, const std::string& folder) {
  const mapping content{binary};
  if (model::is_windows_binary(content.bytes()))
    fail("{}: a program for Windows formats its log statements itself, and needs their formats",
         binary);
  const descriptor writable = open_file(binary, O_WRONLY);
  std::vector<model::schema_view> statements = find_schemas(content.bytes());
  if (has_c_provider(content.bytes())) {
    tell(binary + ": the formats of EVTRACE_C_LOG are read at run time, and stay in the binary");
  } else if (statements.empty()) {
    fail("{}: holds no evtrace provider", binary);
  }
  const auto by_hash = index_by_hash(statements);
  std::erase_if(statements, [](const model::schema_view& schema) {
    return schema.header.kind != detail::schema_kind::statement;
  });

  const output::input_files inputs{{&binary, 1}};
  inputs.make_folders(folder);
  for (const model::schema_view& statement : statements) {
    const auto owner = by_hash.find(model::provider_hash_of(statement));
    if (owner == by_hash.end())
      fail("{}: a log statement's provider is not in the binary; nothing was stripped", binary);
    write_if_changed(
        fmt::format("{}/{}.tmf", folder, to_string(model::message_id_of(statement.header.hash))),
        model::write_tmf(model::statement_of(statement, owner->second)), inputs);
  }
  // The saved copies are about to be the only ones.
  if (::syncfs(open_file(folder, O_RDONLY | O_DIRECTORY).get()) != 0)
    fail_with_errno(folder, "write");

  for (const model::schema_view& statement : statements) {
    detail::schema_header header = statement.header;
    header.kind = detail::schema_kind::stripped_statement;
    std::vector<std::byte> blank(header.size);
    std::memcpy(blank.data(), &header, sizeof header);
    write_at(writable, static_cast<std::uint64_t>(statement.bytes.data() - content.bytes().data()),
             blank, binary);
  }
  return statements.size();
}

}  // namespace evtrace::inline v1::codegen
