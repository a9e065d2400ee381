#include "cli/building/manifest_findings.hpp"

#include <cstdio>
#include <evtrace/error.hpp>

#include "codegen/well_formed.hpp"
#include "manifest/check/validate.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::cli {

namespace {

void print_finding(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "%s\n", printable(line).c_str()));
}

}  // namespace

bool report_findings(const model::manifest& file) {
  bool failed = false;
  for (const model::finding& next : file.found.all) {
    print_finding(fmt::format("{}: {}: {}", file.locate(next.at),
                              next.is_error ? "error" : "warning", next.text));
    failed = failed || next.is_error;
  }
  return failed;
}

std::optional<model::manifest> read_validated(const std::string& path) {
  const std::string bytes = read_file(path, model::largest_manifest_mib);
  try {
    model::manifest file = model::parse_manifest(bytes, path);
    codegen::check_well_formed(file, bytes);
    model::validate(file);
    return file;
  } catch (const error& cause) {
    print_finding(cause.what());
    return std::nullopt;
  }
}

}  // namespace evtrace::inline v1::cli
