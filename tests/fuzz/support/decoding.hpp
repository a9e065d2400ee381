#pragma once

#include <sys/mman.h>

#include <evtrace/error.hpp>

#include "decoder/schemas/type_table.hpp"
#include "support/files.hpp"

/// Bytes in memory that have a path.
class memory_file {
 public:
  explicit memory_file(std::string_view content) {
    evtrace::write_all(file_.get(), content, "memory");
  }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

 private:
  evtrace::descriptor file_{memfd_create("fuzz", 0)};
};

/// Through every output. The only exception allowed is the decoder's own refusal.
void decode_every_way(std::string_view trace, const evtrace::decode::schema_sources& sources);
