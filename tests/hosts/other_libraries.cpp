// Uses each library that passes strings or containers, chosen by a definition.

#if defined(DECODER)

#include <evtrace/decoder.hpp>
int main() {
  for (const auto& event : evtrace::trace_reader{"t.etl"}) {
    if (event.name() == "Step") return event.fields().at(1).as<int>() == -11 ? 0 : 1;
  }
  return 1;
}

#elif defined(MANIFEST)

#include <evtrace/manifest.hpp>
#include <evtrace/provider.hpp>
struct Mine : evtrace::provider<Mine> {
  static constexpr evtrace::provider_info info{.name = "Mine"};
};
int main() {
  return evtrace::manifest_of<Mine>({"app.dll"}).find("app.dll") != std::string::npos ? 0 : 1;
}

#else

#include <evtrace/session.hpp>
int main() { return evtrace::session{{.path = "own.etl"}}.stop().ok() ? 0 : 1; }

#endif
