#pragma once

#include <map>

#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {

/// The names of processes and threads. evtrace's own records hold for their file, since containers
/// share ids. The kernel's hold for all, since Windows puts them in a file of their own.
class name_table {
 public:
  void learn(const decoded_event& event);

  void fill_in(decoded_event& event) {
    const owner writer{event.record->file, event.header().process_id, event.header().thread_id};
    if (writer != last_writer_) [[unlikely]]
      look_up(writer);
    event.process_name = process_name_;
    event.thread_name = thread_name_;
    event.writer_serial = writer_serial_;
  }

 private:
  static constexpr std::size_t most_names = 1 << 17;
  static constexpr std::uint64_t all = UINT64_MAX;

  struct owner {
    std::uint64_t file;
    std::uint64_t process;
    std::uint64_t thread;
    friend std::strong_ordering operator<=>(const owner&, const owner&) = default;
  };

  void look_up(const owner& writer);
  void store(const owner& named, const field_value* name);

  std::map<owner, std::string> names_;
  value_formatter formatter_;
  std::optional<owner> last_writer_;
  std::uint64_t writer_serial_ = 0;
  std::string_view process_name_;
  std::string_view thread_name_;
};

}  // namespace evtrace::inline v1::decode
