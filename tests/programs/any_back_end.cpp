// Writes in every way there is. It is built with the SDK, and with printing_back_end.hpp.

#include <evtrace/mc.hpp>

#include "every_feature.hpp"
#include "every_type.hpp"

#ifdef EVTRACE_DETAIL_BACK_END
namespace evtrace::inline v1::detail {

// Every site finds that session 0 wants it.
constinit const generation_word always{1};
constinit std::atomic<const generation_word*> generation::current{&always};
session_set refresh(site& /*where*/, purpose /*why*/) noexcept { return 1; }

}  // namespace evtrace::inline v1::detail
#endif

namespace {

struct SaveStart {
  static constexpr evtrace::event_info info{.id = 5, .task = {"Saving", 3}};
};
struct SaveStop {
  static constexpr evtrace::event_info info{.id = 6};
};
struct LoneStop {
  static constexpr evtrace::event_info info{.id = 7, .channel = evtrace::channel::debug};
};
struct Open {
  static constexpr evtrace::event_info info{.id = 8, .opcode = evtrace::opcode::start};
};
struct OpenStop {
  static constexpr evtrace::event_info info{.id = 9};
};

struct Inferred : evtrace::provider<Inferred, SaveStart, SaveStop, LoneStop, Open, OpenStop> {
  static constexpr evtrace::provider_info info{.name = "Inferred"};
};

struct Literal : evtrace::provider<Literal, SaveStop> {
  static constexpr evtrace::provider_info info{.name = "Literal", .eventsource_conventions = false};
};

template <class Provider, class... Events>
void write_each(const evtrace::provider<Provider, Events...>& /*provider*/) {
  (Provider::write(Events{}), ...);
}

}  // namespace

int main() {
  write_each(Inferred{});
  write_each(Literal{});
  write_each(features::Features{});
  write_each(Counted{});

  Sequences sequences{};
  sequences.owned = "a text of more than sixteen bytes";
  sequences.utf16 = u"wide";
  sequences.flags = {true, false};
  sequences.texts = {"one", "two"};
  sequences.points = {{1, 2.5}, {-3, 4}};
  Counted::write(sequences, evtrace::guid{1});
  Terminated::write(sequences);

  using evtrace::mc_wire;
  const int attempt = 7;
  features::Features::write_data<features::Retry>(std::array{evtrace::event_data{attempt}});
  mc_wire::write<Inferred, Open>(mc_wire::text(L"\U0001F600"),
                                 mc_wire::padded(std::string_view{"ab"}, 5));
  EVTRACE_LOG_KEYWORDS(features::Features, warning, features::network, "%d %s", attempt, "text");
}
