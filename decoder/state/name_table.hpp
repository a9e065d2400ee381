#pragma once

#include <map>

#include "decoder/text/value_text.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::decode {

/// The names of hosts, processes and threads. evtrace's own records hold for their file, since
/// containers share ids. The kernel's hold for all, since Windows puts them in a file of their own.
class name_table {
 public:
  void learn(const decoded_event& event);

  /// As they are now. Later names go into another object.
  const std::shared_ptr<const writer_names>& names_for(const thread_key& writer) {
    if (last_ == nullptr || last_->first != writer) [[unlikely]]
      last_ = &entry_for(writer);
    return last_->second;
  }

 private:
  static constexpr std::size_t most_handed_out = 1 << 14;
  using writer_map = std::map<thread_key, std::shared_ptr<const writer_names>>;

  const writer_map::value_type& entry_for(const thread_key& writer);

  template <class Key>
  void store(recent_map<Key, std::string>& names, const Key& owner, const field_value* name);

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
