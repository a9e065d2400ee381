#include "driver.hpp"

namespace {

struct tracer {
  explicit tracer(const char* path) : file{std::fopen(path, "w")} {}
  void write() const { static_cast<void>(std::fputs("event\n", file)); }
  void write(int first, int second, std::string_view text) const {
    static_cast<void>(std::fprintf(file, "%d %d %.*s\n", first, second,
                                   static_cast<int>(text.size()), text.begin()));
  }
  void serve(const bench::request& served) const {
    static thread_local unsigned number = 0;
    const auto line = [&](const char* what, int value, std::string_view text) {
      static_cast<void>(std::fprintf(file, "%u %s %d %s\n", number, what, value, text.begin()));
    };
    const auto end = [&](const char* what) {
      static_cast<void>(std::fprintf(file, "%u %s ends\n", number, what));
    };
    ++number;
    line("request begins", served.client, served.path);
    line("lookup begins", 0, served.key);
    line("found rows", served.rows, served.key);
    end("lookup");
    line("reply begins", served.bytes, "");
    end("reply");
    line("served", served.status, "");
    end("request");
  }
  void flush() const { static_cast<void>(std::fflush(file)); }

  std::FILE* file;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
