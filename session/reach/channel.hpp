#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "support/descriptor.hpp"

namespace evtrace::inline v1::collect {

using message = std::vector<std::string>;

template <class T>
  requires std::is_trivially_copyable_v<T>
std::string_view field_of(const T& value) {
  return as_text(object_bytes(value));
}

/// Zeros for a field that is missing or too short.
template <class T>
T value_in(const message& fields, std::size_t index) {
  return byte_reader{index < fields.size() ? bytes_of(fields[index]) : byte_view{}}.read<T>();
}

template <class T>
std::vector<T> list_in(const std::string& field) {
  std::vector<T> items;
  for (byte_reader list{bytes_of(field)}; !list.at_end();) items.push_back(list.read<T>());
  return items;
}

/// Messages between two processes, of which neither need trust the other.
class channel {
 public:
  explicit channel(descriptor socket) : socket_{std::move(socket)} {}
  static std::pair<channel, channel> make_pair();

  /// False if the other has gone.
  [[nodiscard]] bool send(std::initializer_list<std::string_view> fields) const;
  /// Nothing if the other has gone, or has sent what is no message.
  [[nodiscard]] std::optional<message> receive() const;
  [[nodiscard]] bool has_input(std::chrono::milliseconds patience) const;
  /// Makes a send or a receive fail that stands still for so long, as amid a message.
  void limit_stalls(std::chrono::seconds patience) const;
  /// Ends a receive() on another thread, too.
  void hang_up() const;
  [[nodiscard]] int number() const { return socket_.get(); }

 private:
  descriptor socket_;
};

}  // namespace evtrace::inline v1::collect
