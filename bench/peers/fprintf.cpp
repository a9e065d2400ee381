#include "driver.hpp"

namespace {

struct tracer {
  explicit tracer(const char* path) : file{std::fopen(path, "w")} {}
  void write() const { static_cast<void>(std::fputs("event\n", file)); }
  void write(int first, int second, std::string_view text) const {
    static_cast<void>(std::fprintf(file, "%d %d %.*s\n", first, second,
                                   static_cast<int>(text.size()), text.begin()));
  }
  void flush() const { static_cast<void>(std::fflush(file)); }

  std::FILE* file;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
