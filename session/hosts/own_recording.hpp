#pragma once

#include "sdk/linux/attachment.hpp"
#include "session/control/session_filter.hpp"
#include "session/hosts/recording.hpp"

namespace evtrace::inline v1::collect {

/// A running session that records this process, with the collector as a thread.
class own_recording {
 public:
  own_recording(const session_description& description, teller on_failure, const teller& tell);
  own_recording(const own_recording&) = delete;
  own_recording& operator=(const own_recording&) = delete;
  ~own_recording();

  void set_filter(const session_filter& filter) const;
  void flush();
  void stop();
  /// Only for a ring, and not from the collector's thread.
  snapshot_request snapshot(const std::string& path);
  [[nodiscard]] std::vector<std::string> notes() const { return pool_.notes(); }
  [[nodiscard]] session_report report() const { return pool_.report(); }

  /// Whether the caller is the collector, through on_failure, which must not wait for itself.
  [[nodiscard]] bool is_calling() const { return thread_.is_calling(); }

 private:
  void request(request_counter& counter);
  void note_other_releases() const;

  /// One of the process's own slots, for as long as this lives.
  class private_slot {
   public:
    explicit private_slot(const std::string& path);
    private_slot(const private_slot&) = delete;
    private_slot& operator=(const private_slot&) = delete;
    ~private_slot();

    detail::process_block* process;
    std::size_t index = 0;
  };

  private_slot slot_;
  detail::pool_reference mapped_;  ///< Keeps the pool mapped for the members below.
  pool pool_;
  std::optional<recording> recording_;
  std::mutex one_snapshot_at_a_time_;
  service_hooks hooks_;
  worker thread_{"evtrace"};
};

}  // namespace evtrace::inline v1::collect
