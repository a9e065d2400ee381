// Before <windows.h>, where provider_test.cpp has it after.
#include <evtrace/evtrace.hpp>
// clang-format off
#include <windows.h>
// clang-format on

namespace {

struct Loaded {
  static constexpr evtrace::event_info info{.id = 1, .message = "error {last_error}"};
  DWORD last_error;
};
BOOST_DESCRIBE_STRUCT(Loaded, (), (last_error))

struct Plugin : evtrace::provider<Plugin, Loaded> {
  static constexpr evtrace::provider_info info{.name = "Plugin"};
};

struct farewell {
  ~farewell() { Plugin::write(Loaded{2}); }
} const at_unload;

}  // namespace

void write_in_plugin() { Plugin::write(Loaded{1}); }
