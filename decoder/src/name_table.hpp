#pragma once

#include <unordered_map>

#include "value_text.hpp"

namespace evtrace::inline v1::decode {

/// The names of processes and threads, from evtrace's own records and from the kernel's.
class name_table {
 public:
  void learn(const decoded_event& event);

  void fill_in(decoded_event& event) {
    const std::uint64_t writer = key(event.header().process_id, event.header().thread_id);
    if (writer != last_writer_ || stale_) [[unlikely]]
      look_up(writer);
    event.process_name = process_name_;
    event.thread_name = thread_name_;
  }

 private:
  static constexpr std::size_t most_names = 1 << 17;

  static std::uint64_t key(std::uint64_t process, std::uint64_t thread) {
    return process << 32 | thread;
  }
  void look_up(std::uint64_t writer);
  void store(std::unordered_map<std::uint64_t, std::string>& names, std::uint64_t id,
             const field_value* name);

  std::unordered_map<std::uint64_t, std::string> processes_;
  std::unordered_map<std::uint64_t, std::string> threads_;
  value_formatter formatter_;
  bool stale_ = true;
  std::uint64_t last_writer_ = 0;
  std::string_view process_name_;
  std::string_view thread_name_;
};

}  // namespace evtrace::inline v1::decode
