// Prints the requests in a trace of the server example.
//
//   read_trace TRACE.etl

#include <evtrace/decoder.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  evtrace::trace_reader trace{argc > 1 ? argv[1] : "server.etl"};
  for (const evtrace::trace_event& event : trace) {
    if (event.name() != "RequestStart") continue;
    std::cout << event["path"].as<std::string>() << " from port " << event["peer"]["port"].as<int>()
              << '\n';
  }
  return trace.damage().empty() ? 0 : 1;
} catch (const evtrace::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
