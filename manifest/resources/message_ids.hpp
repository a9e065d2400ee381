#pragma once

#include "manifest/resources/manifest_source.hpp"
#include "manifest/resources/message_table.hpp"
#include "manifest/resources/wevt_layout.hpp"

namespace evtrace::inline v1::model {

/// The top four bits of a message's id. The provider's position follows, and then a number.
enum class message_kind : std::uint8_t {
  global_event = 0x0,  ///< On System, Application or Security.
  keyword = 0x1,
  opcode = 0x3,
  level_or_filter = 0x5,
  task = 0x7,
  provider_or_channel = 0x9,
  event = 0xB,
  mapped_value = 0xD,
  mapped_bit = 0xF
};

/// Numbers a manifest's strings as mc.exe does. A string keeps the id of its first use.
class message_ids {
 public:
  /// Which string it is: "$(string.id)", or a text that is the same in every language.
  struct reference {
    std::string text;
    std::string standard_name{};  ///< Keeps apart those of Windows that read alike.
    place at = 0;
  };

  explicit message_ids(const manifest_source& source);

  void begin_provider();

  /// Without a number it gets the next of its kind.
  wevt::message_id id_for(const reference& wanted, message_kind kind,
                          std::optional<std::uint32_t> number = std::nullopt);

  /// What the first of the cultures lacks comes from the others.
  [[nodiscard]] message_table table_in(std::span<const xml_element> cultures,
                                       findings& found) const;

 private:
  wevt::message_id assign(const reference& wanted, wevt::message_id id);

  std::map<std::pair<std::string, std::string>, wevt::message_id> id_of_string_;
  std::map<wevt::message_id, reference> strings_;
  std::map<message_kind, std::uint32_t> counts_;
  std::uint32_t providers_ = 0;
  wevt::message_id next_spare_ = 0xE0000000;
};

}  // namespace evtrace::inline v1::model
