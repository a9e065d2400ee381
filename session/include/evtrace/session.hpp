#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <chrono>
#include <evtrace/detail/library_abi.hpp>
#include <evtrace/evtrace.hpp>
#include <functional>
#include <memory>
#include <string>

namespace evtrace::inline v1 {

struct session_options {
  std::string path{};
  bool overwrite =
      true;  ///< The trace of a run that crashed is kept all the same, under another name.
  std::size_t buffer_size = 64 << 10;            ///< Bytes, rounded up to 4 KiB; at most 16 MiB.
  std::size_t buffer_count = 0;                  ///< 0: as many as make 16 MiB.
  std::chrono::milliseconds flush_period{1000};  ///< 0: only flush() and stop() flush.
  /// Wait for room when the buffers are full, instead of dropping the event.
  bool blocking = false;
  std::chrono::milliseconds blocking_deadline{5000};
  bool write_through = false;  ///< O_DSYNC: a flush also passes the device's cache.

  /// With .etl's own XPRESS: a quarter to a tenth of the size.
  bool compress = false;
  bool stacks = false;           ///< Add the call stack to each typed event.
  bool self_describing = false;  ///< Add TraceLogging metadata to each event, for Windows' tools.

  /// Told of a failure, once; by default it goes to standard error. It may run on the collector's
  /// thread, where flush() and stop() only ask, and do not wait.
  std::function<void(const std::string&)> on_error{};

  // Sizes are bytes, and 0 is no limit. Give only one of a ring, a size limit and rotation.
  /// Keep only the newest events, in memory. snapshot() saves them, and stop() does at `path`,
  /// which may be empty.
  std::uint64_t ring_size = 0;
  std::uint64_t max_size = 0;  ///< Once the file is this large, events are counted as not_written.
  /// Write app_000001.etl and on. The numbers go on from those that exist, whatever `overwrite` is.
  std::uint64_t rotate_size = 0;
  std::chrono::milliseconds rotate_period{0};
  std::uint32_t keep = 0;  ///< Only so many rotated files.

  /// In evtrace's own form: about a ninth of the size, at less cost than a plain file, but not for
  /// Windows' tools. With `compress`, zstd goes on top.
  bool pack = false;
};

/// Events that are not in the trace, by cause. docs/guarantees.md explains each.
struct loss_counts {
  std::uint64_t pool_full = 0;
  std::uint64_t too_large = 0;
  std::uint64_t nested_too_deep = 0;
  std::uint64_t not_attached = 0;
  std::uint64_t damaged = 0;
  std::uint64_t unfinished = 0;
  std::uint64_t not_written = 0;
  std::uint64_t refused = 0;

  [[nodiscard]] std::uint64_t total() const noexcept {
    return pool_full + too_large + nested_too_deep + not_attached + damaged + unfinished +
           not_written + refused;
  }
};

struct session_report {
  std::uint64_t events = 0;
  std::uint64_t bytes = 0;
  loss_counts lost{};
  bool direct_io = false;  ///< False where the file system refuses O_DIRECT.
  std::string error{};     ///< Names the file and the cause; empty if nothing failed.

  /// Nothing failed and nothing was lost.
  [[nodiscard]] bool ok() const noexcept { return error.empty() && lost.total() == 0; }
};

/// Records this process into an .etl file. A failure is reported and never thrown, and the program
/// carries on. Its functions may be called from any thread. In a child of fork it does nothing.
class session {
 public:
  EVTRACE_DETAIL_PASSES_STRINGS explicit session(session_options options);
  session(session&&) noexcept;
  session& operator=(session&&) noexcept;

  /// Stops. If events were lost and stop() was not called, says so as it would a failure.
  ~session();

  /// Records the provider's events up to `most` (`always`: every level, as in ETW) that have any of
  /// the keywords `any` (none: all) and all of `all`. A second call replaces the first.
  template <class Provider>
  void enable(level most = level::always, const keywords& any = {}, const keywords& all = {}) {
    enable(id_of<Provider>(), most, any, all);
  }

  void enable(const guid& provider_id, level most = level::always, const keywords& any = {},
              const keywords& all = {});

  /// Records the providers that have no enable() of their own, also those that are loaded later.
  /// A later disable() makes an exception.
  void enable_all(level most = level::always);

  template <class Provider>
  void disable() {
    disable(id_of<Provider>());
  }

  void disable(const guid& provider_id);

  /// Returns once every write that returned before the call is in the file.
  EVTRACE_DETAIL_PASSES_STRINGS session_report flush();

  /// Saves the ring, with every write that returned before the call, and runs on. The report has
  /// that file's events, bytes and error, and the session's losses so far.
  EVTRACE_DETAIL_PASSES_STRINGS session_report snapshot(const std::string& path);
  /// Flushes and closes the file. Later calls give the same report.
  EVTRACE_DETAIL_PASSES_STRINGS session_report stop();

  /// How things stand, as of the collector's last look.
  EVTRACE_DETAIL_PASSES_STRINGS [[nodiscard]] session_report report() const;

 private:
  template <class Provider>
  static constexpr guid id_of() {
    constexpr guid id = detail::provider_guid(Provider::info).value_or(guid{});
    return id;
  }

  class state;
  struct ender {
    void operator()(state* ending) const noexcept;
  };
  std::unique_ptr<state, ender> state_;
};

/// Starts a write-through session for every provider of the process, which is closed at exit. Its
/// file is $DEBUG_LOG, or debug.etl in the temporary folder, with a number added if that exists.
/// Returns the path, or nothing after a failure. Later calls only return the same.
EVTRACE_DETAIL_PASSES_STRINGS std::string open_debug_log();

}  // namespace evtrace::inline v1

/// Puts all that the process has written on disk. For a debugger: `call (void) evtrace_flush()`.
extern "C" [[gnu::visibility("default")]] void evtrace_flush() noexcept;

#include <evtrace/detail/header_end.hpp>
