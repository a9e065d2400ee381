// Built twice, with different fields in the same event of the same provider.

#include <evtrace/evtrace.hpp>

struct FromPlugin {
  static constexpr evtrace::event_info info{.id = 1};
#if BUILD == 1
  int value = 1;
#else
  std::string_view value = "second build";
#endif
};
BOOST_DESCRIBE_STRUCT(FromPlugin, (), (value))

struct Plugin : evtrace::provider<Plugin, FromPlugin> {
  static constexpr evtrace::provider_info info{.name = "Plugin"};
  static void on_capture_state() { write(FromPlugin{}); }
};

extern "C" [[gnu::visibility("default")]] void write_from_plugin() { Plugin::write(FromPlugin{}); }
