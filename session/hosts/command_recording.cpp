#include "session/hosts/command_recording.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "sdk/linux/interest.hpp"
#include "session/control/file_names.hpp"
#include "support/tell.hpp"

namespace evtrace::inline v1::collect {

namespace {

session_plan for_descendants(session_plan plan) {
  plan.descendants_only = true;
  return plan;
}

}  // namespace

command_recording::command_recording(session_plan plan)
    : recording_{for_descendants(std::move(plan)), tell} {
  const char* const outer = std::getenv(detail::recording_variable);
  ::setenv(detail::recording_variable,
           fmt::format("{:x},{}", recording_.shared().id(), outer != nullptr ? outer : "").c_str(),
           1);
}

command_recording::ending command_recording::run(const std::vector<std::string>& command) {
  worker collector{"evtrace"};
  collector.run([this] { recording_.run(); });
  const int spawn_error = children_.spawn(command);
  const int status = spawn_error == 0 ? children_.wait() : 0;
  recording_.request_stop();
  collector.wait();
  if (const std::string trace = current_file(recording_.shared());
      spawn_error != 0 && std::filesystem::is_regular_file(trace))
    std::filesystem::remove(trace);
  return {spawn_error, status};
}

}  // namespace evtrace::inline v1::collect
