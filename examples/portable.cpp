// One program for Linux and Windows.

#include <cstdio>
#include <evtrace/evtrace.hpp>

struct Saved {
  static constexpr evtrace::event_info info{.id = 1,
                                            .channel = evtrace::channel::operational,
                                            .message = "saved {bytes} bytes to {path}"};
  std::string_view path;
  std::uint32_t bytes;
};
BOOST_DESCRIBE_STRUCT(Saved, (), (path, bytes))

struct Editor : evtrace::provider<Editor, Saved> {
  static constexpr evtrace::provider_info info{.name = "Example-Editor"};
};

int main() {
  {
    EVTRACE_SPAN(Editor, info, "Save");
    EVTRACE_FMT(Editor, warning, "the disk is {}% full", 93);
    Editor::write(Saved{"notes.txt", 1200});
  }
  if (evtrace::events_refused_by_etw() != 0) std::puts("the trace lacks events");
}
