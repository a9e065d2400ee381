#include "cli/terminal.hpp"

#include <unistd.h>

#include <cstdlib>

#include "support/files.hpp"

namespace evtrace::inline v1::cli {

void print(std::string_view text) { write_all(STDOUT_FILENO, text, "standard output"); }

bool output_takes_colour() {
  const char* const refusal = std::getenv("NO_COLOR");
  return ::isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0');
}

}  // namespace evtrace::inline v1::cli
