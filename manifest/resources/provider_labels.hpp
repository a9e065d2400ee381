#pragma once

#include "manifest/resources/message_ids.hpp"

namespace evtrace::inline v1::model {

/// A channel, level, task, opcode or keyword, as the resource lists it.
struct label {
  std::string name;
  std::uint64_t value = 0;  ///< An opcode's has its task in the lower 16 bits.
  message_ids::reference text{};
  bool is_imported = false;
  guid event_guid{};
  wevt::message_id message = wevt::no_message;
  wevt::offset at = 0;  ///< Once it is written.
};

/// Those of one kind, in the order of the manifest.
class label_list {
 public:
  /// `scope` is the task of an opcode that belongs to one.
  void declare(label added, const std::string& scope = {});

  /// Adds one that Windows predefines, unless the name is declared.
  void use(const std::string& name, std::span<const predefined> standard, std::uint64_t value,
           int shift = 0);

  /// Null for an empty name.
  [[nodiscard]] const label* find(const std::string& name, const std::string& scope = {}) const;

  std::vector<label> all;

 private:
  std::map<std::pair<std::string, std::string>, std::size_t> index_;
};

/// What a provider declares and what it uses of Windows', and the ids of all its messages.
struct provider_labels {
  provider_labels(const provider& owner, const manifest_source& source, message_ids& ids);

  label_list channels;
  label_list levels;
  label_list tasks;
  label_list opcodes;
  label_list keywords;
  std::unordered_map<place, wevt::message_id> message_at;  ///< Of the other elements.

 private:
  void declare(const provider& owner, const manifest_source& source);
  void use_standard_ones(const event& user);
  void number_labels(message_ids& ids);
};

/// Its version in the second byte, and its value in the first.
std::uint32_t filter_number(const xml_element& filter);

}  // namespace evtrace::inline v1::model
