#pragma once

#include "decoder/state/module_table.hpp"
#include "decoder/windows/facts.hpp"
#include "decoder/windows/lifetimes.hpp"

namespace evtrace::inline v1::decode {

/// The threads, code and files of a Windows machine, at the time of the record that is being read.
class machine_state {
 public:
  void apply(const fact& found, const etl::located_record& record);

  /// Sets the process and thread that the record is about, where its header has others or none.
  void identify(const fact& found, etl::located_record& record);

  code_address locate(std::uint32_t process, std::uint64_t address);

  /// Empty if the trace does not tell.
  std::string_view file_name(const fact& found);

  /// Between two CPU samples, in 100 ns.
  [[nodiscard]] std::uint64_t sample_interval() const { return sample_interval_; }

 private:
  struct process_code {
    address_map<loaded_module> images;
    address_map<std::shared_ptr<const std::string>> methods;
  };

  std::uint32_t thread_for(const fact& found, const etl::located_record& record);
  void apply_to_code(const fact& found);

  lifetimes<std::uint32_t, process_code, 64> processes_;
  lifetimes<std::uint32_t, std::uint32_t> process_of_thread_;
  lifetimes<std::uint64_t, std::string> file_names_;
  recent_map<std::uint64_t, std::uint32_t, 1 << 14> issuer_of_request_;
  std::map<std::uint16_t, std::uint32_t> running_;  ///< The thread on each processor.
  module_identities identities_;
  std::uint64_t sample_interval_ = 10'000;
};

}  // namespace evtrace::inline v1::decode
