#pragma once

#include <map>

#include "decoder/text/value_text.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::decode {

/// The names of hosts, processes and threads. evtrace's own records hold for their file, since
/// containers share ids. Windows' hold for a machine, whose first file stands for all of them.
class name_table {
 public:
  /// From a record of evtrace's sessions.
  void learn(const decoded_event& event);

  void name_process(const process_key& process, std::string_view name) {
    store(processes_, process, name);
  }
  void name_thread(const thread_key& thread, std::string_view name) {
    store(threads_, thread, name);
  }
  void name_host(std::size_t file, std::string_view name) { store(hosts_, file, name); }

  /// As they are now. Later names go into another object.
  const std::shared_ptr<const writer_names>& names_for(const thread_key& writer,
                                                       std::size_t machine) {
    if (last_ == nullptr || last_->first != writer) [[unlikely]]
      last_ = &entry_for(writer, machine);
    return last_->second;
  }

 private:
  static constexpr std::size_t most_handed_out = 1 << 14;
  static constexpr std::size_t longest_name = 256;
  using writer_map = std::map<thread_key, std::shared_ptr<const writer_names>>;

  const writer_map::value_type& entry_for(const thread_key& writer, std::size_t machine);

  template <class Key>
  void store(recent_map<Key, std::string>& names, const Key& owner, std::string_view name) {
    name = name.substr(0, longest_name);
    const std::string* const known = names.find(owner);
    if (known != nullptr ? *known == name : name.empty()) return;
    names.set(owner, std::string{name});
    handed_out_.clear();
    last_ = nullptr;
  }

  // A session states a name again long before these forget it.
  recent_map<process_key, std::string> processes_;
  recent_map<thread_key, std::string> threads_;
  recent_map<std::size_t, std::string> hosts_;  ///< By file.
  value_formatter formatter_;
  writer_map handed_out_;
  const writer_map::value_type* last_ = nullptr;
  std::uint64_t last_serial_ = 0;
};

}  // namespace evtrace::inline v1::decode
