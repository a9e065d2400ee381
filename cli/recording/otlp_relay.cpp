#include "cli/recording/otlp_relay.hpp"

#include "support/fail.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::cli {
namespace {

// A request is one of these words, and for the first two a count and a body. The answer to the last
// is not empty if all has arrived.
constexpr std::string_view spans_word = "spans";
constexpr std::string_view logs_word = "logs";
constexpr std::string_view finish_word = "finish";

std::string ask_parent(const collect::channel& parent,
                       std::initializer_list<std::string_view> request) {
  const std::optional<collect::message> answer =
      parent.send(request) ? parent.receive() : std::nullopt;
  if (!answer) fail("the process that sends to the receiver has gone");
  return answer->front();
}

}  // namespace

void relayed_receiver::send(exports::otlp_signal signal, const std::string& request,
                            std::size_t count) {
  ask_parent(*parent_, {signal == exports::otlp_signal::spans ? spans_word : logs_word,
                        collect::field_of(count), request});
}

bool relayed_receiver::finish() { return !ask_parent(*parent_, {finish_word}).empty(); }

void relay_to(exports::otlp_destination& receiver, const collect::channel& envoy) {
  try {
    while (const std::optional<collect::message> request = envoy.receive()) {
      if (request->front() == finish_word) {
        std::ignore = envoy.send({receiver.finish() ? "all" : ""});
        break;
      }
      receiver.send(
          request->front() == spans_word ? exports::otlp_signal::spans : exports::otlp_signal::logs,
          request->at(2), collect::value_in<std::size_t>(*request, 1));
      if (!envoy.send({""})) break;
    }
  } catch (const std::exception& cause) {
    tell(cause.what());
  }
  envoy.hang_up();
}

}  // namespace evtrace::inline v1::cli
