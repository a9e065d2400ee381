// An output whose name holds "packed" is compressed, and "twice" runs two sessions. With "off" no
// session wants the events, and with "other" one wants another provider's.

#include <evtrace/session.hpp>

#include "../bench_events.hpp"
#include "driver.hpp"
#include "evtrace_mix.hpp"

namespace {

class tracer {
 public:
  explicit tracer(const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    for (int i = 0; i < (has("off") ? 0 : has("twice") ? 2 : 1); ++i) {
      evtrace::session& session = sessions_.emplace_back(evtrace::session_options{
          .path = path + (i == 0 ? "" : ".2"), .blocking = true, .compress = has("packed")});
      if (has("other")) {
        session.enable(evtrace::guid{1});
      } else {
        session.enable<Bench>();
        session.enable<Mix>();
      }
    }
  }

  static void write() { Bench::write(Empty{}); }
  static void write(int first, int second, std::string_view text) {
    Bench::write(Sample{first, second, text});
  }
  static void serve(const bench::request& served) { trace_request(served); }

  void flush() {
    for (evtrace::session& session : sessions_) session.flush();
  }

 private:
  std::vector<evtrace::session> sessions_;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
