// The words in the output's name choose the way: "packed" and "compressed" as the options do,
// "twice" for two sessions, and "one_line" for the mix without declarations. With "off" no session
// wants the events, and with "other" one wants another provider's.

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
    is_one_line_ = has("one_line");
    for (int i = 0; i < (has("off") ? 0 : has("twice") ? 2 : 1); ++i) {
      evtrace::session_options options{
          .path = path + (i == 0 ? "" : ".2"), .blocking = true, .compress = has("compressed")};
      pack(options, has("packed"));
      evtrace::session& session = sessions_.emplace_back(options);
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
  void serve(const bench::request& served) const {
    is_one_line_ ? trace_in_one_line(served) : trace_request(served);
  }

  void flush() {
    for (evtrace::session& session : sessions_) session.flush();
  }

 private:
  /// The baseline's release cannot.
  template <class Options>
  static void pack(Options& options, bool is_wanted) {
    if constexpr (requires { options.pack; }) options.pack = is_wanted;
  }

  bool is_one_line_ = false;
  std::vector<evtrace::session> sessions_;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
